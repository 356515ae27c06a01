#include "runner/provision/configure_nodes.h"

#include <inttypes.h>

#include "base/json.h"
#include "runner/provision/node_conf.h"

enum {
    CONFIGURE_SECONDS = 420
};

Script configure_script(const Run *run, const char *name) {
    Context *ctx = run->ctx;
    Script script = step_script(run, text_format(ctx->arena, "configure/%s.sh", name), CONFIGURE_SECONDS);
    bundle_add_shipped(ctx, &script.files, "complaints.sh", "configure/complaints.sh");
    return script;
}

Script configure_script_with(const Run *run, const char *name, const SlurmConfig *config) {
    Script script = configure_script(run, name);
    node_conf_add_slurm(run->ctx, &script.files, run->blueprint, config);
    return script;
}

// Only Configure sends a version that is not in force. A creation does too, but shows no nodes until it has succeeded.
static NodePart part_sent(const Run *run, const char *name) {
    bool is_on_trial = text_equal(run->operation->kind, "configure") && !run->is_undoing;
    return (NodePart){
        name, is_on_trial ? text_format(run->ctx->arena, "%" PRId64, json_get_int(run->parameters, "version")) : NULL};
}

static Script conf_script(const Run *run, const char *name, const ConfigMove *move) {
    Script script = configure_script_with(run, name, move->to);
    step_script_delivers(&script, part_sent(run, PART_SLURM_CONF));
    return script;
}

unsigned configure_script_roles(const ConfigMove *move) {
    unsigned roles = 0;
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++)
        if (!text_equal(move->from->scripts[i], move->to->scripts[i]))
            roles |= JOB_SCRIPTS[i].role;
    return roles;
}

bool configure_concerns_workers(const ConfigMove *move) {
    return !text_equal(move->from->extra_conf, move->to->extra_conf) || configure_script_roles(move) & NODE_WORKER;
}

// Like `step_script_run`, but forgives the failure where its only cause is nodes that SSH did not reach.
static bool run_on_reachable(Run *run, const Script *script, ScriptCalls calls) {
    if (step_script_run(run, script, calls))
        return true;
    if (!run->culprits)
        return false;
    FOR_EACH (call, calls)
        if (call->outcome != SCRIPT_SUCCEEDED && call->outcome != SCRIPT_UNREACHABLE)
            return false;
    return run_forget_failure(run);
}

static void add_scripts(Arena *arena, ScriptCall *call, const ConfigMove *move) {
    TextList names = {0};
    for (size_t i = 0; i < JOB_SCRIPT_COUNT; i++) {
        const char *name = JOB_SCRIPTS[i].name;
        const char *live = move->from->scripts[i];
        const char *trial = move->to->scripts[i];
        if (!(JOB_SCRIPTS[i].role & call->node->roles))
            continue;
        text_list_add(arena, &names, name);
        if (!text_is_empty(live))
            bundle_add(&call->files, text_format(arena, "live/%s", name), bytes_of(live));
        if (!text_is_empty(trial) && !text_equal(trial, live))
            bundle_add(&call->files, text_format(arena, "trial/%s", name), bytes_of(trial));
    }
    bundle_add_lines(&call->files, "names", names);
    bundle_add_value(&call->files, "owner", "%s", call->node->roles & NODE_CONTROLLER ? "slurm" : "root");
}

bool configure_send_scripts(Run *run, NodeList nodes, unsigned roles, const ConfigMove *move) {
    Context *ctx = run->ctx;
    NodeList chosen = {0};
    FOR_EACH (node, nodes)
        if (node->roles & roles && node->ssh_route)
            *LIST_PUSH(ctx->arena, &chosen) = *node;
    if (!chosen.count)
        return true;
    Script script = configure_script(run, "scripts");
    step_script_delivers(&script, part_sent(run, PART_JOB_SCRIPTS));
    bundle_add_shipped(ctx, &script.files, "job-script.sh", "configure/job-script.sh");
    ScriptCalls calls = script_calls(ctx->arena, chosen);
    FOR_EACH (call, calls)
        add_scripts(ctx->arena, call, move);
    return move->is_rollback ? run_on_reachable(run, &script, calls) : step_script_run(run, &script, calls);
}

// Where slurmd must restart, one worker goes first, so that a file which slurmd rejects stops only that one. A worker
// that cannot be reached catches up when it answers again.
static bool send_to_workers(Run *run, const ConfigMove *move, TextList responding, bool restart) {
    Arena *arena = run->ctx->arena;
    NodeList workers = run->blueprint->workers;
    NodeList first = {0};
    NodeList others = {0};
    FOR_EACH (worker, workers) {
        NodeList *turn = first.count || !restart || move->is_rollback ? &others : &first;
        if (text_list_has(responding, worker->name))
            *LIST_PUSH(arena, turn) = *worker;
    }
    Script script = conf_script(run, "worker", move);
    bundle_add_flag(&script.files, "restart", restart);
    return (!first.count || run_on_reachable(run, &script, script_calls(arena, first))) &&
           (!others.count || run_on_reachable(run, &script, script_calls(arena, others)));
}

static bool send_to_login(Run *run, const ConfigMove *move) {
    NodeList login = run->blueprint->login;
    if (login.items->roles & NODE_CONTROLLER)
        return true;
    Script script = conf_script(run, "login", move);
    return step_script_run(run, &script, script_calls(run->ctx->arena, login));
}

bool configure_send_conf(Run *run, const ConfigMove *move) {
    Context *ctx = run->ctx;
    Arena *arena = ctx->arena;
    ConfRestarts restarts = slurm_config_restarts(ctx, run->blueprint->image->slurm_version, move->from, move->to);
    Script script = conf_script(run, "controller", move);
    bundle_add_flag(&script.files, "restart", restarts.slurmctld.count > 0);
    bundle_add_flag(&script.files, "is-rollback", move->is_rollback);
    bundle_add_flag(&script.files, "ends-closing", move->from != move->to);
    if (!move->is_rollback) {
        node_conf_add_slurm_as(ctx, &script.files, "before.conf", run->blueprint, move->from);
        bundle_add(&script.files, "leaving",
                   bytes_of(text_join(arena, slurm_config_leaving(arena, move->from, move->to), ",")));
    }
    // The controller passes the file on, so no worker is sure to keep the one that it has.
    if (configure_concerns_workers(move))
        node_part_doubt(ctx, run->blueprint->workers, part_sent(run, PART_SLURM_CONF));
    ScriptCalls calls = script_calls(arena, run->blueprint->controller);
    if (!step_script_run(run, &script, calls))
        return false;
    TextList responding = text_words(arena, script_reported(arena, calls.items, "responding"));
    if (configure_concerns_workers(move) && !send_to_workers(run, move, responding, restarts.slurmd.count > 0))
        return false;
    return send_to_login(run, move);
}
