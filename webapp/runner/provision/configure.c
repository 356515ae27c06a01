#include "runner/provision/configure.h"

#include <inttypes.h>

#include "model/slurm_config/config_history.h"
#include "runner/provision/configure_nodes.h"
#include "runner/provision/vacate.h"

enum {
    EAGER_MS = 2 * MINUTE_MS,
    EAGER_PAUSE_MS = 2 * SECOND_MS,
    PAUSE_MS = 20 * SECOND_MS,
};

// Without a pending version, as when a crash repeats the last step, it is a move that changes nothing.
static ConfigMove pending_move(const Run *run) {
    const ConfigVersion *current = config_history_current(run->ctx, run->operation->cluster_id);
    const ConfigVersion *pending = config_history_pending(run->ctx, run->operation->cluster_id);
    return (ConfigMove){.from = &current->config, .to = pending ? &pending->config : &current->config};
}

static bool say(Run *run, const char *text) {
    return step_log_output(run->ctx, run->place, "", 0, bytes_of(text));
}

bool configure_try(Run *run) {
    Context *ctx = run->ctx;
    ConfigMove move = pending_move(run);
    Script script = configure_script_with(run, "trial", move.to);
    bundle_add_shipped(ctx, &script.files, "scratch.sh", "configure/scratch.sh");
    bundle_add_lines(&script.files, "needs", partitions_needs(ctx, move.to->partitions));
    bundle_add_flag(&script.files, "try-slurmd",
                    slurm_config_restarts(ctx, run->blueprint->image->slurm_version, move.from, move.to).slurmd.count >
                        0);
    return step_script_run(run, &script, script_calls(ctx->arena, run->blueprint->controller));
}

bool configure_empty_partitions(Run *run, bool now) {
    Context *ctx = run->ctx;
    Arena *arena = ctx->arena;
    ConfigMove move = pending_move(run);
    TextList leaving = slurm_config_leaving(arena, move.from, move.to);
    if (!leaving.count)
        return say(run, "No partition goes.");
    Script script = configure_script(run, "empty");
    bundle_add_value(&script.files, "partitions", "%s", text_join(arena, leaving, ","));
    if (now)
        vacate_add_leave(run, &script.files, "now");
    ScriptCalls calls = script_calls(arena, run->blueprint->controller);
    if (!config_history_touch(ctx, run->operation->cluster_id) || !step_script_run(run, &script, calls))
        return false;
    int64_t left;
    if (!text_to_int(script_reported(arena, calls.items, "jobs left"), 0, INT32_MAX, &left))
        return fail(ctx, ERROR_EXTERNAL, "The controller did not say how many jobs are left");
    if (!left)
        return step_log_note(ctx, run->place, NULL);
    step_log_note(
        ctx, run->place,
        text_format(arena, "Waiting for %s in %s", text_count(arena, left, "job"), text_join(arena, leaving, ", ")));
    return run_wait(run, ctx->now < run->operation->created_at + EAGER_MS ? EAGER_PAUSE_MS : PAUSE_MS);
}

bool configure_stage_scripts(Run *run) {
    ConfigMove move = pending_move(run);
    unsigned roles = configure_script_roles(&move);
    if (!roles)
        return say(run, "No script changes.");
    return config_history_touch(run->ctx, run->operation->cluster_id) &&
           configure_send_scripts(run, run->blueprint->nodes, roles, &move);
}

bool configure_apply(Run *run) {
    ConfigMove move = pending_move(run);
    return config_history_touch(run->ctx, run->operation->cluster_id) && configure_send_conf(run, &move);
}

// How the new scripts fared in the test job. Where `job` is 0 there was none, and each node runs them itself.
static bool check_results(Run *run, const ConfigTrials *trials, const Node *worker, int64_t job) {
    Arena *arena = run->ctx->arena;
    NodeList nodes = {0};
    if (trials->on_workers.count && worker)
        *LIST_PUSH(arena, &nodes) = *worker;
    if (trials->on_controller.count)
        *LIST_PUSH(arena, &nodes) = *run->blueprint->controller.items;
    if (!nodes.count)
        return true;
    Script script = configure_script(run, "results");
    bundle_add_value(&script.files, "job", "%" PRId64, job);
    ScriptCalls calls = script_calls(arena, nodes);
    if (trials->on_workers.count && worker)
        bundle_add_lines(&calls.items->files, "task-programs", trials->task_programs);
    return step_script_run(run, &script, calls);
}

// A worker's script may take the node for its own, and so it comes near running jobs only where the admin has said so.
static bool try_without_job(Run *run, const ConfigTrials *trials, const Node *busy_worker) {
    Context *ctx = run->ctx;
    const char *scripts = text_join(ctx->arena, trials->on_workers, ", ");
    const char *choice = json_get_text(run->parameters, "if_busy");
    const Node *worker = text_equal(choice, "beside") ? busy_worker : NULL;
    const char *note = "No worker was idle, so no test job has tried this version.";
    if (*scripts && worker) {
        note = text_format(ctx->arena, "No worker was idle, so the %s was tried outside a job, on %s.", scripts,
                           worker->name);
    } else if (*scripts && text_equal(choice, "untried")) {
        note = text_format(ctx->arena, "No worker was idle, so the %s is in force untried, as was chosen.", scripts);
    } else if (*scripts) {
        run->advice =
            "The version before stays in force. Retry when a worker is idle, or apply it again and choose in the "
            "preview what to do if none is.";
        return fail(ctx, ERROR_CONFLICT, "No worker was idle to try the %s", scripts);
    }
    return check_results(run, trials, worker, 0) && config_history_note(ctx, run->operation->cluster_id, note) &&
           step_log_note(ctx, run->place, note);
}

static const Node *reported_worker(const Run *run, const ScriptCall *call, const char *name) {
    return node_named(run->blueprint->workers, text_or(script_reported(run->ctx->arena, call, name), ""));
}

bool configure_test(Run *run) {
    Context *ctx = run->ctx;
    const Blueprint *blueprint = run->blueprint;
    ConfigMove move = pending_move(run);
    if (!configure_script_roles(&move) && !configure_concerns_workers(&move))
        return say(run, "Only partitions change, so no test job is needed.");
    Script script = configure_script(run, "test");
    bundle_add_flag(&script.files, "is-reserved", blueprint->cluster->status != STATUS_RUNNING);
    ScriptCalls calls = script_calls(ctx->arena, blueprint->login);
    if (!step_script_run(run, &script, calls))
        return false;
    ConfigTrials trials = slurm_config_trials(ctx, move.from, move.to);
    const Node *worker = reported_worker(run, calls.items, "node");
    int64_t job;
    if (!worker || !text_to_int(script_reported(ctx->arena, calls.items, "job"), 1, UINT32_MAX, &job))
        return try_without_job(run, &trials, reported_worker(run, calls.items, "busy"));
    return config_history_note(ctx, blueprint->cluster->id, NULL) && check_results(run, &trials, worker, job);
}

bool configure_accept(Run *run) {
    ConfigMove move = pending_move(run);
    return configure_send_scripts(run, run->blueprint->nodes, configure_script_roles(&move),
                                  &(ConfigMove){.from = move.to, .to = move.to}) &&
           config_history_accept(run->ctx, run->operation->cluster_id);
}

bool configure_roll_back(Run *run) {
    const ConfigVersion *pending = config_history_pending(run->ctx, run->operation->cluster_id);
    if (!pending || !pending->touched)
        return say(run, "Nothing had been changed.");
    ConfigMove move = pending_move(run);
    return configure_send_conf(run, &(ConfigMove){.from = move.to, .to = move.from, .is_rollback = true}) &&
           configure_send_scripts(run, run->blueprint->nodes, configure_script_roles(&move),
                                  &(ConfigMove){.from = move.from, .to = move.from, .is_rollback = true});
}

bool configure_at_creation(Run *run) {
    Context *ctx = run->ctx;
    if (configure_try(run) && configure_stage_scripts(run) && configure_apply(run) && configure_test(run) &&
        configure_accept(run))
        return true;
    if (failed_fatally(ctx))
        return false;
    Error failure = error_take(ctx);
    config_history_note(ctx, run->operation->cluster_id, failure.message);
    // The rollback works on a copy of the run, so that the first failure keeps its culprits. Its own failure is not
    // reported, since Retry sends every file again.
    Run rollback = *run;
    if (!configure_roll_back(&rollback) && failed_fatally(ctx))
        return false;
    ctx->error = failure;
    run->advice = text_or(run->advice, "Correct the Slurm configuration under Actions > Retry, or in a clone.");
    return false;
}

bool configure_install_scripts(Run *run) {
    const SlurmConfig *config = &config_history_current(run->ctx, run->operation->cluster_id)->config;
    unsigned roles = (slurm_config_has_scripts(config, NODE_WORKER) ? NODE_WORKER : 0U) |
                     (slurm_config_has_scripts(config, NODE_CONTROLLER) ? NODE_CONTROLLER : 0U);
    return configure_send_scripts(run, run->blueprint->targets, roles, &(ConfigMove){.from = config, .to = config});
}

bool configure_omits(Context *ctx, Id cluster_id, const Step *step) {
    if (step->perform == configure_install_scripts)
        return !slurm_config_has_scripts(&config_history_current(ctx, cluster_id)->config, NODE_ANY);
    const Cluster *cluster = cluster_get(ctx, cluster_id);
    return !cluster || cluster->status == STATUS_RUNNING || !config_history_pending(ctx, cluster_id);
}

bool configure_resend_partitions(Run *run) {
    const SlurmConfig *config = &config_history_current(run->ctx, run->operation->cluster_id)->config;
    return !config->partitions.count || configure_send_conf(run, &(ConfigMove){.from = config, .to = config});
}
