// Tells the workers that were out of reach while others came or went, or while Slurm's configuration changed. Drover
// queues it by itself when they answer.
#include "runner/provision/peers.h"
#include "model/clusters/catch_up.h"
#include "model/containers/registry_delivery.h"
#include "model/network/firewall.h"
#include "model/nodes/node_change.h"
#include "model/slurm_config/config_history.h"
#include "runner/engine/chores.h"
#include "runner/provision/configure_nodes.h"

enum {
    RESTART_SECONDS = 120
};

static bool tell_latecomers(Run *run) {
    TextList names = nodes_that_missed_peers(run->ctx, run->operation->cluster_id);
    return peers_update_answering(run, nodes_named(run->ctx->arena, run->blueprint->nodes, names));
}

static NodeList lacking(const Run *run, const char *part) {
    return nodes_named(run->ctx->arena, run->blueprint->nodes,
                       catch_up_nodes(run->ctx, run->operation->cluster_id, part));
}

// slurmd fetches the controller's slurm.conf as it starts, and jobs outlive its restart.
static bool send_slurm_config(Run *run) {
    const SlurmConfig *config = &config_history_current(run->ctx, run->operation->cluster_id)->config;
    Script script = step_script(run, "steps/restart.sh", RESTART_SECONDS);
    bundle_add_value(&script.files, "services", "slurmd\n");
    step_script_delivers(&script, (NodePart){.name = PART_SLURM_CONF});
    return configure_send_scripts(run, lacking(run, PART_JOB_SCRIPTS), NODE_ANY,
                                  &(ConfigMove){.from = config, .to = config}) &&
           step_script_run(run, &script, script_calls(run->ctx->arena, lacking(run, PART_SLURM_CONF)));
}

static const Step STEPS[] = {
    {"peers", "Update their names and firewall", tell_latecomers},
    {"slurm", "Bring them the Slurm configuration", send_slurm_config},
};

const Kind KIND_PEERS = {
    .name = "peers",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and mend the cause, then retry.",
};

static bool follow_up(Context *ctx) {
    return firewall_follow_sites(ctx) && workers_follow_up_peers(ctx) && catch_up_queue(ctx) &&
           registries_follow_up(ctx);
}

const Chore CHORE_PEERS = {"drover-peers", follow_up, 5 * SECOND_MS};
