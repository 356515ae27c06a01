// Creating a cluster, and retrying that. A failed one keeps its machines, so a retry does only what is left.
#include "model/clusters/cluster_outcome.h"
#include "runner/provision/provision_steps.h"

static const Step STEPS[] = {PROVISION_STEPS};

const Kind KIND_CREATE = {
    .name = "create",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and mend the cause. Then retry: what is already done is kept.",
    .omits = provision_omits,
    .succeeded = cluster_mark_running,
    .stopped = cluster_mark_failed,
};
