// Brings changed security rules to the login node, and a site's changed trusted ranges to every node. It restarts
// nothing.
#include "model/network/firewall.h"
#include "model/clusters/provisioning.h"
#include "providers/providers.h"
#include "remote/step_script.h"
#include "runner/engine/chores.h"
#include "runner/provision/node_conf.h"
#include "runner/provision/peers.h"

enum {
    STEP_SECONDS = 60
};

static bool rewrite_firewall(Run *run) {
    Context *ctx = run->ctx;
    Script script = step_script(run, "steps/firewall.sh", STEP_SECONDS);
    bundle_add_template(ctx, &script.files, "firewall.nft", node_conf_firewall(ctx, run->blueprint, true));
    return step_script_run(run, &script, script_calls(ctx->arena, run->blueprint->login));
}

// A worker that does not answer gets them when it is back, and a node that is not prepared yet when it is.
static bool send_trusted_ranges(Run *run, int64_t wanted) {
    Context *ctx = run->ctx;
    if (!firewall_ranges_are_due(ctx, run->blueprint->cluster->id))
        return !failed(ctx);
    NodeList prepared = {0};
    FOR_EACH (node, run->blueprint->nodes)
        if (provisioning_node_facts(ctx, node->id).hostname)
            *LIST_PUSH(ctx->arena, &prepared) = *node;
    return (!prepared.count || peers_update(run, prepared)) &&
           firewall_set_ranges_sent(ctx, run->blueprint->cluster->id, wanted);
}

// Reads the rules' number, applies them and records that number in one step, so that a resumed operation cannot mark
// newer rules as applied. A login node that a failed creation has not prepared gets its rules from the retry.
static bool apply_rules(Run *run) {
    Context *ctx = run->ctx;
    const Cluster *cluster = run->blueprint->cluster;
    const Node *login = run->blueprint->login.items;
    int64_t wanted = firewall_wanted(ctx, cluster->id);
    bool is_prepared = login && provisioning_node_facts(ctx, login->id).hostname;
    if (is_prepared &&
        !(rewrite_firewall(run) && (!cluster->ssh_host || provider_of(run->blueprint)->publish(run, &(Endpoint){0}))))
        return false;
    return send_trusted_ranges(run, wanted) && firewall_set_applied(ctx, cluster->id, wanted);
}

static const Step STEPS[] = {
    {"rules", "Rewrite the firewall", apply_rules},
};

const Kind KIND_FIREWALL = {
    .name = "firewall",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "The earlier rules may still be in force. Mend the cause, then retry.",
};

const Chore CHORE_OPERATOR_RANGES = {"drover-ranges", firewall_follow_settings, CHORE_ONCE};
