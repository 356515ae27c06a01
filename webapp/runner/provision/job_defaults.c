#include "runner/provision/job_defaults.h"

#include "model/clusters/provisioning.h"
#include "runner/provision/slices.h"

enum {
    JOBS_MEMORY_PERCENT = 90, // a machine has less than its plan says, and its system needs some
};

bool job_defaults_settle(Context *ctx, const Blueprint *blueprint) {
    JobDefaults defaults = {0};
    FOR_EACH (worker, blueprint->workers)
        slurm_fit_job_defaults(ctx->arena, &defaults, provisioning_node_facts(ctx, worker->id).hardware,
                               slices_gpu_count(ctx, blueprint, worker));
    if (defaults.memory_per_cpu)
        provisioning_set_job_defaults(ctx, blueprint->cluster->id, defaults);
    return !failed(ctx);
}

JobDefaults job_defaults_of(Context *ctx, const Blueprint *blueprint) {
    const Plan *plan = blueprint->plan;
    JobDefaults settled = provisioning_job_defaults(ctx, blueprint->cluster->id);
    if (settled.memory_per_cpu)
        return settled;
    int most_gpus = plan->gpus;
    FOR_EACH (worker, blueprint->workers) {
        int gpus = slices_gpu_count(ctx, blueprint, worker);
        most_gpus = gpus > most_gpus ? gpus : most_gpus;
    }
    return (JobDefaults){.memory_per_cpu = plan->memory_mib * JOBS_MEMORY_PERCENT / 100 / plan->cpus,
                         .cpus_per_gpu = most_gpus ? plan->cpus / most_gpus : 0};
}
