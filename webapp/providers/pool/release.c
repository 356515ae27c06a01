// Taking a cluster off registered machines.
#include "db/db.h"
#include "model/machines/machine_action.h"
#include "model/machines/machine_use.h"
#include "providers/pool/pool.h"
#include "providers/pool/preflight.h"
#include "remote/ssh.h"
#include "remote/step_script.h"

enum {
    RELEASE_SECONDS = 900 // jobs can leave millions of files
};

// The script runs over a connection of its own, which it spares when it ends the tenants' sessions.
static Script release_script(Run *run) {
    Script script = step_script(run, "pool/release.sh", RELEASE_SECONDS);
    script.own_connection = true;
    bundle_add_shipped(run->ctx, &script.files, "pool", "pool");
    bundle_add_value(&script.files, "console.pub", "%s", text_or(ssh_console_key(run->ctx), ""));
    bundle_add_lines(&script.files, "volume-folders", holdings_folders(run->ctx));
    return script;
}

// Records a machine's fate as soon as its script ends. One that could not be cleaned is held, so that no other project
// gets what the last tenant left on it.
static bool settle(Context *ctx, const ScriptCall *call, void *listener) {
    const Run *run = listener;
    db_begin(ctx);
    step_log_output(ctx, run->place, call->node->name, call->exit_code, call->output);
    const Machine *machine = machine_of_node(ctx, call->node->id);
    if (machine && call->outcome != SCRIPT_SUCCEEDED)
        machine_hold(ctx, machine->id,
                     text_format(ctx->arena, "It could not be cleaned after %s/%s: %s", machine->project,
                                 machine->cluster, step_script_cause(ctx->arena, call)));
    else if (machine && !machine_action_site_reimages(ctx, machine))
        machine_action_after_release(ctx, machine);
    if (machine && call->outcome == SCRIPT_UNREACHABLE)
        machine_note_missed_release(ctx, machine->id, machine->cluster_id);
    return db_end(ctx);
}

bool pool_reimage_or_spare(Context *ctx, const Machine *machine) {
    if (machine->discovered)
        return machine_action_after_release(ctx, machine);
    return machine_hold(ctx, machine->id,
                        "It was cleaned but not reimaged, since it did not answer when asked what files it keeps.");
}

// The machines that `settle` has left in place are due to be reimaged. Each is first asked what files it keeps, now
// that the cluster's mounts hide nothing.
static bool settle_for_reimaging(Context *ctx, NodeList nodes) {
    MachineList due = {0};
    FOR_EACH (node, nodes) {
        Machine *machine = machine_of_node(ctx, node->id);
        if (!machine)
            continue;
        machine->discovered = false;
        *LIST_PUSH(ctx->arena, &due) = *machine;
    }
    if (!due.count || !preflight_run(ctx, due))
        return !failed(ctx);
    FOR_EACH (machine, due)
        pool_reimage_or_spare(ctx, machine);
    return !failed(ctx);
}

static bool release_nodes(Run *run, NodeList nodes) {
    Script script = release_script(run);
    ScriptCalls calls = script_calls(run->ctx->arena, nodes);
    FOR_EACH (call, calls)
        bundle_add_lines(&call->files, "volume-paths",
                         holdings_paths(run->ctx, machine_of_node(run->ctx, call->node->id)));
    return script_run(run->ctx, &script, calls, settle, run) && settle_for_reimaging(run->ctx, nodes);
}

bool pool_release(Run *run, MachineList machines) {
    Context *ctx = run->ctx;
    NodeList others = {0};
    NodeList logins = {0};
    FOR_EACH (machine, machines) {
        const Node *node = blueprint_node(run->blueprint, machine->node_id);
        if (node && node->ssh_route)
            *LIST_PUSH(ctx->arena, node->roles & NODE_LOGIN ? &logins : &others) = *node;
        else // nothing has been sent to it
            machine_mark_clean(ctx, machine->id);
    }
    // The login node comes last: it may be the others' jump host, and ends root's sessions.
    return step_log_expect_nodes(ctx, run->place, others.count + logins.count) && release_nodes(run, others) &&
           release_nodes(run, logins);
}

bool pool_clean(Run *run, const Machine *machine) {
    Node node = machine_as_node(machine);
    Script script = release_script(run);
    bundle_add_lines(&script.files, "volume-paths", holdings_paths(run->ctx, machine));
    return step_script_run(run, &script, script_calls(run->ctx->arena, (NodeList){.items = &node, .count = 1}));
}
