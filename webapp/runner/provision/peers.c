#include "runner/provision/peers.h"

#include "model/nodes/node_change.h"
#include "providers/providers.h"
#include "remote/ssh.h"
#include "remote/step_script.h"
#include "runner/provision/member_ssh.h"
#include "runner/provision/node_conf.h"

enum {
    STEP_SECONDS = 120
};

static bool note_missed(Run *run, const ScriptCall *call, unsigned needed, TextList *missed) {
    Arena *arena = run->ctx->arena;
    text_list_add(arena, missed, call->node->name);
    step_log_output(run->ctx, run->place, call->node->name, call->exit_code, call->output);
    return !(call->node->roles & needed) ||
           run_blame(run, text_words(arena, call->node->name), step_script_cause(arena, call), NULL);
}

// Only a node with one of the roles in `needed` fails the step by its silence.
static bool tell(Run *run, NodeList nodes, unsigned needed) {
    Context *ctx = run->ctx;
    Script script = step_script(run, "steps/peers.sh", STEP_SECONDS);
    bundle_add_template(ctx, &script.files, "hosts", node_conf_cluster(ctx, run->blueprint));
    member_ssh_add_node_keys(ctx, run->blueprint, &script.files);
    View *closed = node_conf_firewall(ctx, run->blueprint, false);
    View *opened = node_conf_firewall(ctx, run->blueprint, true);
    ScriptCalls calls = script_calls(ctx->arena, nodes);
    for (size_t i = 0; i < calls.count; i++)
        bundle_add_template(ctx, &calls.items[i].files, "firewall.nft",
                            calls.items[i].node->roles & NODE_LOGIN ? opened : closed);
    if (failed(ctx) || !script_run(ctx, &script, calls, NULL, NULL))
        return false;
    TextList missed = {0};
    FOR_EACH (call, calls) {
        bool was_told = call->outcome == SCRIPT_SUCCEEDED;
        if (!node_record_peers(ctx, call->node->id, was_told) ||
            (!was_told && !note_missed(run, call, needed, &missed)))
            return false;
    }
    return !missed.count ||
           step_log_note(
               ctx, run->place,
               text_format(ctx->arena,
                           "%s could not be told which workers the cluster has. That follows once it answers.",
                           text_join(ctx->arena, missed, ", ")));
}

// A new worker cannot be used until the controller and the login node know it.
bool peers_update(Run *run, NodeList nodes) {
    return tell(run, nodes, NODE_CONTROLLER | NODE_LOGIN);
}

bool peers_update_answering(Run *run, NodeList nodes) {
    return tell(run, nodes, 0);
}

bool peers_let_go(Run *run, TextList removed, TextList replaced) {
    Script script = step_script(run, "steps/forget.sh", STEP_SECONDS);
    bundle_add_lines(&script.files, "removed", removed);
    bundle_add_lines(&script.files, "replaced", replaced);
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->controller));
}

static bool release(Run *run, NodeList nodes) {
    ssh_close(run->ctx, nodes);
    return provider_of(run->blueprint)->release(run, nodes);
}

// Shuts the leaving machines out of the others' firewalls before Slurm lets go of them. Otherwise a slurmd that still
// runs on one could register again.
static bool retire(Run *run, NodeList leaving) {
    Arena *arena = run->ctx->arena;
    NodeList present = nodes_of_cluster(run->ctx, run->operation->cluster_id);
    TextList removed = {0};
    TextList replaced = {0};
    for (size_t i = 0; i < leaving.count; i++)
        text_list_add(arena, node_named(present, leaving.items[i].name) ? &replaced : &removed, leaving.items[i].name);
    return peers_update(run, run->blueprint->nodes) && peers_let_go(run, removed, replaced) && release(run, leaving);
}

bool peers_retire_leaving(Run *run) {
    Context *ctx = run->ctx;
    NodeList leaving = run->blueprint->leaving;
    if (!leaving.count)
        return true;
    // This blueprint has no targets, and so leaves out a replacement that has no machine, and no address, yet.
    Run others = *run;
    if (!(others.blueprint = blueprint_load(ctx, run->operation->cluster_id)))
        return false;
    if (!retire(&others, leaving)) {
        run->culprits = others.culprits;
        run->plain_cause = others.plain_cause;
        run->advice = others.advice;
        return false;
    }
    for (size_t i = 0; i < leaving.count; i++)
        node_mark_gone(ctx, leaving.items[i].id);
    return !failed(ctx);
}

bool peers_shut_out(Run *run, NodeList workers) {
    Script script = step_script(run, "steps/shut-out.sh", STEP_SECONDS);
    bundle_add_lines(&script.files, "workers", node_names(run->ctx->arena, workers));
    return !workers.count || step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->controller));
}
