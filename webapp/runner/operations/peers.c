// Tells the workers that were out of reach while others came or went. Drover queues it by itself when they answer.
#include "runner/provision/peers.h"
#include "model/nodes/node_change.h"
#include "runner/engine/chores.h"

static bool tell_latecomers(Run *run) {
    TextList names = workers_that_missed_peers(run->ctx, run->operation->cluster_id);
    return peers_update(run, nodes_named(run->ctx->arena, run->blueprint->workers, names));
}

static const Step STEPS[] = {
    {"peers", "Update their names and firewall", tell_latecomers},
};

const Kind KIND_PEERS = {
    .name = "peers",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and mend the cause, then retry.",
};

const Chore CHORE_PEERS = {"drover-peers", workers_follow_up_peers, 5 * SECOND_MS};
