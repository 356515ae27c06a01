#include "runner/provision/job_defaults.h"

#include <inttypes.h>

#include "model/clusters/provisioning.h"
#include "model/nodes/slurm_node.h"
#include "runner/provision/slices.h"

enum {
    JOBS_MEMORY_PERCENT = 90, // a machine has less than its plan says, and its system needs some
};

// Slurm goes by its record of a worker, which stays as it was when the machine gains memory or threads later.
static void fit_worker(Context *ctx, JobDefaults *defaults, const Blueprint *blueprint, const Node *worker) {
    const char *reported = provisioning_node_facts(ctx, worker->id).hardware;
    if (!reported)
        return;
    int gpus = slices_gpu_count(ctx, blueprint, worker);
    slurm_fit_job_defaults(ctx->arena, defaults, reported, gpus);
    SlurmNodeList records = slurm_nodes_of(ctx, blueprint->cluster->id, worker->name);
    if (!worker->joined_at || !records.count || !records.items->cpus || !records.items->memory_mib)
        return;
    const char *recorded =
        text_format(ctx->arena, "CPUs=%d RealMemory=%" PRId64, records.items->cpus, records.items->memory_mib);
    slurm_fit_job_defaults(ctx->arena, defaults, recorded, gpus);
}

bool job_defaults_settle(Context *ctx, const Blueprint *blueprint) {
    // A controller with a new image starts on the new file, too soon for the queue to be seen to. Its workers follow.
    const Node *controller = node_named(blueprint->targets, blueprint->controller.items->name);
    if (controller && controller->old_image_id)
        return true;
    JobDefaults defaults = {0};
    FOR_EACH (worker, blueprint->workers)
        fit_worker(ctx, &defaults, blueprint, worker);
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
