// The chores that belong to no feature.
#include "base/log.h"
#include "model/plan.h"
#include "model/setup.h"
#include "providers/local/local.h"
#include "runner/chores.h"

static bool start_providers(Context *ctx) {
    PlanList plans = plan_list(ctx);
    TextList started = {0};
    for (size_t i = 0; i < plans.count; i++) {
        const Provider *provider = provider_named(plans.items[i].provider);
        if (!provider || !provider->start || text_list_has(started, provider->name))
            continue;
        text_list_add(ctx->arena, &started, provider->name);
        if (!provider->start(ctx))
            log_error("the %s provider did not start: %s", provider->name, error_take(ctx).message);
    }
    return !failed(ctx);
}

const Chore CHORE_START_PROVIDERS = {"drover-start", start_providers, CHORE_ONCE};
const Chore CHORE_REVIVE = {"drover-revive", local_revive, 5 * SECOND_MS};
const Chore CHORE_SWEEP = {"drover-sweep", setup_sweep_expired, 15 * MINUTE_MS};
