// Terminate and Delete, which differ only in what becomes of the record.
#include "model/clusters/cluster_outcome.h"
#include "runner/collector/feed.h"
#include "runner/engine/kinds.h"
#include "runner/provision/machines.h"

static const Step STEPS[] = {
    {"history", "Save the last jobs' records", feed_read_last},
    {"release", "Release the machines", machines_release_all},
};

const Kind KIND_TERMINATE = {
    .name = "terminate",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "The cluster may still hold machines. Mend the cause, then retry.",
    .succeeded = cluster_mark_terminated,
};

const Kind KIND_DELETE = {
    .name = "delete",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "The cluster may still hold machines. Mend the cause, then retry.",
    .succeeded = cluster_mark_deleted,
};
