#include "providers/providers.h"

#include <stdlib.h>

#include "base/log.h"

extern const Provider LOCAL_PROVIDER;
extern const Provider POOL_PROVIDER;

static const Provider *const PROVIDERS[] = {&LOCAL_PROVIDER, &POOL_PROVIDER};

const Provider *provider_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(PROVIDERS); i++)
        if (text_equal(PROVIDERS[i]->name, name))
            return PROVIDERS[i];
    abort();
}

const Provider *provider_of(const Blueprint *blueprint) {
    return provider_named(blueprint->plan->provider);
}

const Step *provider_step(const Provider *provider, const char *name) {
    for (const Step *step = provider->steps; step->name; step++)
        if (text_equal(step->name, name))
            return step;
    return NULL;
}

bool providers_revive(Context *ctx, bool is_start) {
    for (size_t i = 0; i < COUNT_OF(PROVIDERS); i++)
        if (!PROVIDERS[i]->revive(ctx, is_start))
            log_error("the %s provider did not start: %s", PROVIDERS[i]->name, error_take(ctx).message);
    return true;
}
