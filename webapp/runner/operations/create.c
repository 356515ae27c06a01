// Creating a cluster, and retrying that. A failed one keeps its machines, so a retry does only what is left.
#include "model/clusters/cluster_outcome.h"
#include "model/containers/image_containers.h"
#include "runner/provision/provision_steps.h"

static const Step STEPS[] = {PROVISION_STEPS};

static bool finish(Context *ctx, Id cluster_id) {
    return cluster_mark_running(ctx, cluster_id) && image_containers_queue(ctx, cluster_id);
}

const Kind KIND_CREATE = {
    .name = "create",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and mend the cause. Then retry: what is already done is kept.",
    .omits = provision_omits,
    .succeeded = finish,
    .stopped = cluster_mark_failed,
};
