#include "providers/provider.h"

#include "providers/local/local.h"

static const Provider POOL_PROVIDER = {.name = "pool", .has_registered_machines = true};
static const Provider *const PROVIDERS[] = {&LOCAL_PROVIDER, &POOL_PROVIDER};

const Provider *provider_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(PROVIDERS); i++)
        if (text_equal(PROVIDERS[i]->name, name))
            return PROVIDERS[i];
    return NULL;
}
