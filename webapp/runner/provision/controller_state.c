#include "runner/provision/controller_state.h"

#include <inttypes.h>
#include <string.h>

#include "model/clusters/controller_copy.h"
#include "model/monitoring/snapshot.h"
#include "model/monitoring/watch.h"
#include "remote/step_script.h"
#include "runner/collector/state_copy.h"
#include "runner/provision/node_conf.h"

enum {
    STEP_SECONDS = 400,
    SURVEY_SECONDS = 30,
    DATABASE_SECONDS = 7200, // years of accounting take long to load, and to convert
    SURVEY_LIMIT = 4 * 1024 * 1024,
    EVIDENCE_LIMIT = 64 * 1024 * 1024,
    CHUNKS_A_SCRIPT = 64, // they pass through the node's memory
    CLOCK_SKEW_SECONDS = 300,
    // For the ids that were given after the controller was last heard.
    IDS_A_SECOND = 500,
    LEAST_ID_MARGIN = 10000,
    MOST_ID_MARGIN = 1000000,
    REPORT_LIMIT = 600,
};

static ScriptCalls to_controller(const Run *run) {
    return script_calls(run->ctx->arena, run->blueprint->controller);
}

// For a script whose failure on a node is no failure of the step.
static bool try_script(Run *run, const Script *script, ScriptCalls calls) {
    return script_run(run->ctx, script, calls, NULL, NULL);
}

bool controller_state_save_last(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    Script halt = step_script(run, "restore/halt.sh", STEP_SECONDS);
    ScriptCalls calls = to_controller(run);
    if (!controller_copy_freeze(ctx, cluster_id))
        return false;
    ControllerCopy copy = controller_copy_find(ctx, cluster_id);
    if (copy.is_exact)
        return step_log_note(ctx, run->place, "The exact copy from the earlier attempt stands");
    const char *fallback = copy.exists ? "The newest copy will be used" : "There is no copy";
    if (!calls.items->node->ssh_route)
        return step_log_note(ctx, run->place, fallback);
    if (!try_script(run, &halt, calls))
        return false;
    if (calls.items->outcome != SCRIPT_SUCCEEDED)
        return step_log_note(ctx, run->place,
                             text_format(ctx->arena, "Slurm gave no last copy on the old controller. %s", fallback));
    const char *fault = state_copy_take_last(ctx, calls.items->node);
    if (!fault)
        return true;
    if (copy.exists && !copy.is_stale)
        return step_log_note(ctx, run->place, text_format(ctx->arena, "The last copy failed. %s", fallback));
    return run_blame(
        run, node_names(ctx->arena, run->blueprint->controller), fault,
        "Slurm still has its queue there, and Drover has no fresh copy of it. Mend the cause and retry. To "
        "give the queue up, power the machine off first.");
}

// The copy stops being exact before Slurm may run again.
bool controller_state_resume_old(Run *run) {
    Script script = step_script(run, "restore/resume.sh", STEP_SECONDS);
    ScriptCalls calls = to_controller(run);
    if (!controller_copy_thaw(run->ctx, run->blueprint->cluster->id, 0) || !calls.items->node->ssh_route)
        return !failed(run->ctx);
    if (!try_script(run, &script, calls))
        return false;
    return calls.items->outcome == SCRIPT_SUCCEEDED ||
           step_log_note(run->ctx, run->place, "Slurm could not be started on the old controller");
}

// In a context of its own, since the whole copy may not fit in memory.
static bool send_chunks(Run *run, CopyChunkList chunks) {
    Run part = *run;
    Context *ctx = part.ctx = context_new(run->ctx->settings, run->ctx->db);
    Script script = step_script(&part, "restore/receive.sh", STEP_SECONDS);
    ScriptCalls calls = to_controller(&part);
    Bytes data;
    FOR_EACH (chunk, chunks)
        if (controller_copy_read_chunk(ctx, run->blueprint->cluster->id, chunk->digest, &data))
            bundle_add(&script.files, text_format(ctx->arena, "chunks/%s", chunk->digest), data);
    if (!try_script(&part, &script, calls))
        fail(run->ctx, ctx->error.kind, "%s", ctx->error.message);
    else if (calls.items->outcome != SCRIPT_SUCCEEDED)
        run_blame(run, node_names(run->ctx->arena, run->blueprint->controller),
                  text_copy(run->ctx->arena, step_script_cause(ctx->arena, calls.items)), NULL);
    context_free(ctx);
    return !failed(run->ctx);
}

static bool unpack(Run *run, const ControllerCopy *copy) {
    Context *ctx = run->ctx;
    CopyManifest manifest;
    if (!copy_manifest_parse(ctx, copy->manifest, &manifest))
        return false;
    for (size_t at = 0; at < manifest.chunks.count; at += CHUNKS_A_SCRIPT) {
        size_t left = manifest.chunks.count - at;
        if (!send_chunks(run, (CopyChunkList){.items = manifest.chunks.items + at,
                                              .count = left < CHUNKS_A_SCRIPT ? left : CHUNKS_A_SCRIPT}))
            return false;
    }
    Script script = step_script(run, "restore/unpack.sh", DATABASE_SECONDS);
    bundle_add_value(&script.files, "manifest", "%s", manifest.text);
    bundle_add_shipped(ctx, &script.files, "database.sh", "restore/database.sh");
    node_conf_add_slurm(ctx, &script.files, run->blueprint, NULL);
    return step_script_run(run, &script, to_controller(run));
}

// Each of a worker's lines gets its name, so that it speaks for no other. One whose answer was cut short lacks the
// first line, and counts as silent.
static void add_testimony(Arena *arena, Buffer *evidence, const ScriptCall *call) {
    TextList lines = text_split(arena, call->output.data, '\n');
    FOR_EACH_TEXT (line, lines)
        if (text_equal(line, "answered") || text_starts_with(line, "step ") || text_starts_with(line, "launch "))
            buffer_format(evidence, "%s %s\n", line, call->node->name);
}

static bool survey_workers(Run *run, Time since, Buffer *evidence) {
    Context *ctx = run->ctx;
    Script script = {.path = "restore/survey.sh",
                     .seconds = SURVEY_SECONDS,
                     .files = {.arena = ctx->arena},
                     .output_limit = SURVEY_LIMIT};
    bundle_add_value(&script.files, "since", "%" PRId64, since ? since / SECOND_MS - CLOCK_SKEW_SECONDS : 0);
    NodeList workers = {0};
    FOR_EACH (worker, run->blueprint->workers)
        if (worker->ssh_route)
            *LIST_PUSH(ctx->arena, &workers) = *worker;
    ScriptCalls calls = script_calls(ctx->arena, workers);
    if (!try_script(run, &script, calls))
        return false;
    FOR_EACH (call, calls)
        if (call->outcome == SCRIPT_SUCCEEDED && evidence->size < EVIDENCE_LIMIT)
            add_testimony(ctx->arena, evidence, call);
    return true;
}

static int64_t id_margin(Time last_heard) {
    int64_t margin = (clock_now() - last_heard) / SECOND_MS * IDS_A_SECOND;
    return margin < LEAST_ID_MARGIN ? LEAST_ID_MARGIN : margin > MOST_ID_MARGIN ? MOST_ID_MARGIN : margin;
}

static bool hide_strays(Run *run, const ScriptCall *verdicts) {
    Arena *arena = run->ctx->arena;
    LIST_OF(ScriptCall) calls = {0};
    FOR_EACH (worker, run->blueprint->workers) {
        const char *jobs = script_reported(arena, verdicts, text_format(arena, "strays of %s", worker->name));
        if (!jobs || !worker->ssh_route)
            continue;
        ScriptCall *call = LIST_PUSH(arena, &calls);
        *call = (ScriptCall){.node = worker, .files = {.arena = arena}};
        bundle_add_lines(&call->files, "strays", text_words(arena, jobs));
    }
    Script script = step_script(run, "restore/hide.sh", STEP_SECONDS);
    return !calls.count || step_script_run(run, &script, (ScriptCalls){calls.items, calls.count});
}

static bool square(Run *run, const ControllerCopy *copy) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    Buffer evidence = {.arena = ctx->arena};
    buffer_format(&evidence, "%s\n", controller_copy_later_jobs(ctx, cluster_id));
    if (!survey_workers(run, copy->saved_at, &evidence))
        return false;
    Time snapshot_at = snapshot_get(ctx, cluster_id, SOURCE_CONTROLLER).taken_at;
    Script script = step_script(run, "restore/square.sh", DATABASE_SECONDS);
    script.output_limit = SURVEY_LIMIT;
    bundle_add_shipped(ctx, &script.files, "database.sh", "restore/database.sh");
    bundle_add_shipped(ctx, &script.files, "judge.awk", "restore/judge.awk");
    node_conf_add_slurm(ctx, &script.files, run->blueprint, NULL);
    bundle_add(&script.files, "evidence", buffer_bytes(&evidence));
    bundle_add_flag(&script.files, "has-copy", copy->exists);
    bundle_add_flag(&script.files, "is-exact", copy->is_exact);
    bundle_add_value(&script.files, "saved", "%" PRId64, copy->saved_at / SECOND_MS);
    bundle_add_value(&script.files, "seen", "%" PRId64,
                     (snapshot_at > copy->checked_at ? snapshot_at : copy->checked_at) / SECOND_MS);
    bundle_add_value(&script.files, "highest", "%" PRId64, controller_copy_highest_job_id(ctx, cluster_id));
    bundle_add_value(&script.files, "margin", "%" PRId64, id_margin(copy->checked_at));
    bundle_add_value(&script.files, "origin", "origin: %s\n",
                     copy->is_exact ? "exact"
                     : copy->exists ? clock_iso(ctx->arena, copy->checked_at)
                                    : "none");
    ScriptCalls calls = to_controller(run);
    return step_script_run(run, &script, calls) && hide_strays(run, calls.items);
}

static int64_t reported_first_job_id(Arena *arena, const ScriptCall *call) {
    int64_t id;
    return text_to_int(script_reported(arena, call, "first job id"), 1, UINT32_MAX, &id) ? id : 0;
}

bool controller_state_restore(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    Script ask = step_script(run, "restore/receive.sh", STEP_SECONDS);
    ScriptCalls asked = to_controller(run);
    if (!controller_copy_freeze(ctx, cluster_id) || !step_script_run(run, &ask, asked))
        return false;
    ControllerCopy copy = controller_copy_find(ctx, cluster_id);
    // The snapshots are asked before slurmctld starts, and they show the restored queue.
    controller_copy_later_jobs(ctx, cluster_id);
    bool is_restored = script_reported(ctx->arena, asked.items, "restored") != NULL;
    if (failed(ctx) || (!is_restored && ((copy.exists && !unpack(run, &copy)) || !square(run, &copy))))
        return false;
    Script open = step_script(run, "restore/open.sh", STEP_SECONDS);
    ScriptCalls opened = to_controller(run);
    return controller_copy_end_exactness(ctx, cluster_id) && step_script_run(run, &open, opened) &&
           controller_copy_thaw(ctx, cluster_id, reported_first_job_id(ctx->arena, opened.items));
}

// The report is a count and the first of the jobs. A note quotes no node, so it takes only what looks like job ids.
static void tell_of_jobs(Arena *arena, TextList *news, const char *report, const char *what) {
    TextList words = text_words(arena, report);
    int64_t count;
    if (words.count < 2 || strlen(report) > REPORT_LIMIT || report[strspn(report, "0123456789_+ ")] ||
        !text_to_int(words.items[0], (int64_t)words.count - 1, UINT32_MAX, &count))
        return;
    TextList jobs = {.items = words.items + 1, .count = words.count - 1};
    text_list_format(arena, news, "%s: %s.", what, text_name_first(arena, jobs, count));
}

static void tell_of_origin(Arena *arena, TextList *news, const ScriptCall *call) {
    const char *origin = script_reported(arena, call, "origin");
    TextList counts = text_words(arena, script_reported(arena, call, "counts"));
    int64_t waiting;
    int64_t running;
    Time time;
    if (text_equal(origin, "none"))
        text_list_add(arena, news, "There was no copy, so the queue and the accounting database are empty.");
    else if (text_equal(origin, "exact"))
        text_list_add(arena, news, "Restored from the old controller's last, exact copy.");
    else if (origin && clock_parse(origin, &time) && time > 0)
        text_list_format(arena, news,
                         "Restored from the copy of %.10s %.8s UTC. What was submitted or cancelled after it may be "
                         "missing from this account.",
                         clock_iso(arena, time), clock_iso(arena, time) + sizeof "2026-01-31");
    if (!text_equal(origin, "none") && counts.count == 2 && text_to_int(counts.items[0], 0, UINT32_MAX, &waiting) &&
        text_to_int(counts.items[1], 0, UINT32_MAX, &running))
        text_list_format(arena, news, "Kept %s and %s.", text_count(arena, running, "running job"),
                         text_count(arena, waiting, "waiting job"));
}

static bool rejoin_unrecorded(Run *run, const ScriptCall *settled) {
    Arena *arena = run->ctx->arena;
    NodeList workers = {0};
    TextList names = text_words(arena, script_reported(arena, settled, "unrecorded"));
    FOR_EACH (worker, run->blueprint->workers)
        if (worker->joined_at && worker->ssh_route && text_list_has(names, worker->name))
            *LIST_PUSH(arena, &workers) = *worker;
    Script script = step_script(run, "restore/rejoin.sh", STEP_SECONDS);
    return !workers.count || try_script(run, &script, script_calls(arena, workers));
}

bool controller_state_settle(Run *run) {
    static const struct {
        const char *label;
        const char *what;
    } REPORTS[] = {
        {"held", "Held until released, since they may have run"},
        {"cancelled", "Cancelled, since they had ended"},
        {"pinned", "Not to be requeued, since their workers did not answer"},
        {"strays", "Running on outside the queue, on drained workers"},
        {"lost", "Not in the copy, and gone from the queue"},
    };
    Context *ctx = run->ctx;
    Arena *arena = ctx->arena;
    Script script = step_script(run, "restore/settle.sh", STEP_SECONDS);
    ScriptCalls calls = to_controller(run);
    bundle_add_lines(&script.files, "workers", node_names(arena, run->blueprint->workers));
    if (!step_script_run(run, &script, calls) || !rejoin_unrecorded(run, calls.items))
        return false;
    TextList news = {0};
    tell_of_origin(arena, &news, calls.items);
    for (size_t i = 0; i < COUNT_OF(REPORTS); i++)
        tell_of_jobs(arena, &news, script_reported(arena, calls.items, REPORTS[i].label), REPORTS[i].what);
    int64_t first = reported_first_job_id(arena, calls.items);
    if (first)
        text_list_format(arena, &news, "New jobs are numbered from %" PRId64 ".", first);
    return step_log_note(ctx, run->place, text_or(text_join(arena, news, " "), NULL)) &&
           watch_ask_refresh(ctx, run->blueprint->cluster->id);
}
