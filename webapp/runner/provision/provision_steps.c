#include "runner/provision/provision_steps.h"

#include "model/containers/registry_delivery.h"
#include "model/members/roster.h"
#include "providers/providers.h"

static bool is_providers(const Step *step) {
    return step->perform == provision_check || step->perform == provision_install || step->perform == provision_mount;
}

bool provision_omits(Context *ctx, Id cluster_id, const Step *step) {
    if (step->perform == configure_install_scripts || step->perform == configure_at_creation)
        return configure_omits(ctx, cluster_id, step);
    if (step->perform == members_add_accounts || step->perform == members_apply)
        return !roster_is_used(ctx, cluster_id);
    if (software_omits(ctx, cluster_id, step))
        return true;
    if (step->perform == registries_install)
        return !registries_are_used(ctx, cluster_id);
    const Cluster *cluster = is_providers(step) ? cluster_get(ctx, cluster_id) : NULL;
    const Plan *plan = cluster ? plan_get(ctx, cluster->plan_id) : NULL;
    return plan && !provider_step(provider_named(plan->provider), step->name);
}

bool provision_nodes(Run *run, TextList nodes, const char *first, const char *last) {
    static const Step STEPS[] = {PROVISION_STEPS};
    Id cluster_id = run->operation->cluster_id;
    bool begun = false;
    for (const Step *step = STEPS; step < STEPS + COUNT_OF(STEPS); step++) {
        begun = begun || text_equal(step->name, first);
        if (begun && !provision_omits(run->ctx, cluster_id, step) &&
            !((run->blueprint = blueprint_load_for(run->ctx, cluster_id, nodes)) && step->perform(run)))
            return false;
        if (last && text_equal(step->name, last))
            break;
    }
    return true;
}
