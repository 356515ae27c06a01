// After a restore: compares a running cluster's nodes with its record. It changes no node. What has ended since the
// backup is ended in the record too; what is new on the nodes fails the operation, so that the cluster's pages say so.
#include "base/process.h"
#include "model/recovery.h"
#include "providers/local/inventory.h"
#include "runner/kinds.h"
#include "runner/step_script.h"

enum {
    SURVEY_SECONDS = 120,
    NAMED_LIMIT = 10,
    BOOT_PATIENCE_MS = MINUTE_MS,
    BOOT_PAUSE_MS = 2 * SECOND_MS,
};

typedef struct {
    const ScriptCall *controller; // NULL unless it answered, and is still this cluster's
    const ScriptCall *first_silent;
    bool has_ended;
    NodeList gone; // workers
    TextList silent;
    TextList changed;
} Survey;

static bool has_left(const Run *run, const ScriptCall *call) {
    Id cluster_id = run->blueprint->cluster->id;
    if (!run->blueprint->provider->has_registered_machines)
        return local_node_was_released(run->ctx, cluster_id, call->node->name);
    const char *owner = script_reported(run->ctx->arena, call, "cluster");
    Id id = 0;
    return owner && !(text_to_int(owner, 1, INT64_MAX, &id) && id == cluster_id);
}

static bool was_changed(const Run *run, const ScriptCall *call) {
    int64_t fence;
    return text_to_int(script_reported(run->ctx->arena, call, "fence"), json_get_int(run->parameters, "last_fence") + 1,
                       json_get_int(run->parameters, "first_fence") - 1, &fence);
}

static void judge(const Run *run, const ScriptCall *call, Survey *survey) {
    Arena *arena = run->ctx->arena;
    const Node *node = call->node;
    if (has_left(run, call)) {
        survey->has_ended = survey->has_ended || (node->roles & NODE_CONTROLLER);
        if (node->roles & NODE_WORKER)
            *LIST_PUSH(arena, &survey->gone) = *node;
        else
            text_list_add(arena, &survey->changed, node->name);
    } else if (call->outcome != SCRIPT_SUCCEEDED) {
        text_list_add(arena, &survey->silent, node->name);
        survey->first_silent = survey->first_silent ? survey->first_silent : call;
    } else {
        survey->controller = node->roles & NODE_CONTROLLER ? call : survey->controller;
        if (was_changed(run, call))
            text_list_add(arena, &survey->changed, node->name);
    }
}

static bool survey_nodes(Run *run, Survey *survey) {
    Context *ctx = run->ctx;
    NodeList nodes = {0};
    for (size_t i = 0; i < run->blueprint->nodes.count; i++) {
        Node node = run->blueprint->nodes.items[i];
        node.cluster_id = 0; // so that another cluster's machine answers too
        // A worker that never joined may not have been claimed yet.
        if (node.ssh_route && (node.joined_at || !(node.roles & NODE_WORKER)))
            *LIST_PUSH(ctx->arena, &nodes) = node;
    }
    Script script = {.path = "steps/survey.sh", .seconds = SURVEY_SECONDS, .files = {.arena = ctx->arena}};
    ScriptCalls calls = script_calls(ctx->arena, nodes);
    for (size_t i = 0; i < calls.count; i++)
        bundle_add_flag(&calls.items[i].files, "is-controller", calls.items[i].node->roles & NODE_CONTROLLER);
    if (!step_log_expect_nodes(ctx, run->place, calls.count) || !script_run(ctx, &script, calls, NULL, NULL))
        return false;
    for (size_t i = 0; i < calls.count; i++) {
        const ScriptCall *call = &calls.items[i];
        judge(run, call, survey);
        // What another cluster's machine says is not for this project to read.
        bool is_gone = has_left(run, call);
        step_log_output(ctx, run->place, call->node->name, is_gone ? 0 : call->exit_code,
                        is_gone ? bytes_of("It is no longer this cluster's\n") : call->output);
    }
    return !failed(ctx);
}

static void add_finding(Buffer *findings, const char *what, TextList names) {
    size_t more = names.count > NAMED_LIMIT ? names.count - NAMED_LIMIT : 0;
    names.count -= more;
    if (names.count)
        buffer_format(findings, " %s: %s%s.", what, text_join(findings->arena, names, ", "),
                      more ? text_format(findings->arena, " and %zu more", more) : "");
}

static TextList reported_words(Arena *arena, const ScriptCall *call, const char *name) {
    const char *line = script_reported(arena, call, name);
    return text_words(arena, step_log_printable(arena, bytes_of(line), PROCESS_OUTPUT_LIMIT));
}

static void add_what_is_new(Run *run, const ScriptCall *controller, Buffer *findings) {
    Context *ctx = run->ctx;
    const Cluster *cluster = run->blueprint->cluster;
    NodeList known = nodes_of_cluster(ctx, cluster->id);
    TextList in_slurm = reported_words(ctx->arena, controller, "workers");
    TextList unknown = {0};
    for (size_t i = 0; i < in_slurm.count; i++)
        if (!node_named(known, in_slurm.items[i]))
            text_list_add(ctx->arena, &unknown, in_slurm.items[i]);
    add_finding(findings, "Workers that only Slurm knows, and that scaling or Reconfigure would cut off", unknown);
    add_finding(findings, "Members that only the nodes know, and that the next change of members would remove",
                recovery_keep_unix_ids(ctx, cluster, reported_words(ctx->arena, controller, "users"), false));
    add_finding(findings, "Groups that only the nodes know",
                recovery_keep_unix_ids(ctx, cluster, reported_words(ctx->arena, controller, "groups"), true));
}

static bool report(Run *run, const Survey *survey) {
    Context *ctx = run->ctx;
    Buffer findings = {.arena = ctx->arena};
    bool is_any_left = (int)survey->gone.count < run->blueprint->cluster->workers;
    if (survey->gone.count && is_any_left && !recovery_drop_workers(ctx, run->blueprint->cluster, survey->gone))
        return false;
    add_finding(&findings, "Nodes with changes that the backup lacks", survey->changed);
    add_finding(&findings,
                is_any_left ? "Workers that have left since, and are no longer billed" : "Workers to replace",
                node_names(ctx->arena, survey->gone));
    if (survey->controller)
        add_what_is_new(run, survey->controller, &findings);
    if (survey->first_silent)
        add_finding(&findings,
                    text_format(ctx->arena, "Not checked (%s)", step_script_cause(ctx->arena, survey->first_silent)),
                    survey->silent);
    return findings.size ? fail(ctx, ERROR_EXTERNAL, "%s", text_trim(ctx->arena, findings.data)) : !failed(ctx);
}

static bool compare(Run *run) {
    Context *ctx = run->ctx;
    Survey survey = {0};
    if (run->blueprint->cluster->status != STATUS_RUNNING)
        return true;
    if (!survey_nodes(run, &survey))
        return false;
    if (survey.has_ended)
        return recovery_end_cluster(ctx, run->blueprint->cluster) &&
               step_log_note(ctx, run->place, "The cluster was terminated after the backup was taken.");
    // The console's start also boots local nodes that were stopped.
    if (!survey.controller && ctx->now < run->operation->started_at + BOOT_PATIENCE_MS)
        return run_wait(run, BOOT_PAUSE_MS);
    return report(run, &survey);
}

static const Step STEPS[] = {
    {"compare", "Compare the nodes with the backup", compare},
};

const Kind KIND_RECOVER = {
    .name = "recover",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Jobs run on, but the console shows the backup's settings. Make the lost changes again, then choose "
              "Reconfigure Cluster. The manual's page on backups has the details.",
};
