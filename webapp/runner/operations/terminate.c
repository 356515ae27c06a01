// Terminate and Delete, which differ only in what becomes of the record.
#include "model/clusters/cluster_outcome.h"
#include "providers/providers.h"
#include "remote/ssh.h"
#include "runner/collector/feed.h"

static bool release(Run *run) {
    if (run->blueprint->cluster->terminated_at)
        return true;
    ssh_close(run->ctx, run->blueprint->nodes);
    return provider_of(run->blueprint)->release_all(run);
}

static const Step STEPS[] = {
    {"history", "Save the last jobs' records", feed_read_last},
    {"release", "Release the machines", release},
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
