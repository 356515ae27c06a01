// The operation of an active check. It only starts jobs and looks at them, and gives up the cluster's turn between
// looks. The jobs give way to users' by themselves: see templates/node/kit/check-way.sh.
#include "model/checks/check.h"

#include <inttypes.h>
#include <string.h>

#include "db/db.h"
#include "model/checks/check_job.h"
#include "model/checks/check_result.h"
#include "model/checks/check_schedule.h"
#include "model/monitoring/watch.h"
#include "model/nodes/node_change.h"
#include "model/nodes/worker_guard.h"
#include "runner/checks/verdicts.h"
#include "runner/engine/chores.h"
#include "runner/provision/slices.h"

enum {
    STEP_SECONDS = 180,
    FETCH_SECONDS = 20,
    STATUS_LIMIT = 1024 * 1024,
    FIRST_LOOK_MS = 200,
    LAST_LOOK_MS = 15 * SECOND_MS,
    BEHIND_MS = 2 * SECOND_MS,
    REPAIR_PATIENCE_MS = 2 * MINUTE_MS, // for slurmd to register after the boot
};

static bool is_for(const Run *run, const char *occasion) {
    return text_equal(json_get_text(run->parameters, "occasion"), occasion);
}

static CheckRun check_run_of(const Run *run) {
    return (CheckRun){run->blueprint->cluster, run->operation->id, json_get_text(run->parameters, "occasion"),
                      json_get_int(run->parameters, "level")};
}

// Without those that have been removed or replaced since.
static NodeList subjects_of(const Run *run) {
    Arena *arena = run->ctx->arena;
    TextList ids = json_get_texts(arena, run->parameters, "node_ids");
    NodeList subjects = {0};
    FOR_EACH (worker, run->blueprint->workers)
        if (text_list_has(ids, DB_INT(worker->id)))
            *LIST_PUSH(arena, &subjects) = *worker;
    return subjects;
}

// Empty once one of them has left the cluster.
static NodeList nodes_of_job(const Run *run, const CheckJob *job) {
    const Node *worker = blueprint_node(run->blueprint, job->node_id);
    const Node *partner = blueprint_node(run->blueprint, job->partner_id);
    NodeList nodes = {0};
    if (!worker || (job->partner_id && !partner))
        return nodes;
    *LIST_PUSH(run->ctx->arena, &nodes) = *worker;
    if (partner)
        *LIST_PUSH(run->ctx->arena, &nodes) = *partner;
    return nodes;
}

static Script controller_script(const Run *run, const char *path) {
    Script script = step_script(run, path, STEP_SECONDS);
    script.output_limit = STATUS_LIMIT;
    bundle_add_value(&script.files, "operation", "%" PRId64, run->operation->id);
    return script;
}

static TextList job_lines(Run *run, CheckJobList jobs) {
    Context *ctx = run->ctx;
    TextList lines = {0};
    FOR_EACH (job, jobs) {
        NodeList nodes = nodes_of_job(run, job);
        int gpus = INT32_MAX;
        FOR_EACH (node, nodes) {
            int own = slices_gpu_count(ctx, run->blueprint, node);
            gpus = own < gpus ? own : gpus;
        }
        if (nodes.count)
            text_list_format(ctx->arena, &lines, "%" PRId64 " %d %s", job->id, gpus,
                             text_join(ctx->arena, node_names(ctx->arena, nodes), ","));
    }
    return lines;
}

// NULL on failure.
static const ScriptCall *start_and_look(Run *run, CheckJobList jobs) {
    Arena *arena = run->ctx->arena;
    Script script = controller_script(run, "steps/check.sh");
    const char *opens = is_for(run, "repair") ? REASON_REPAIR : is_for(run, "demand") ? REASON_FAILED_CHECK : "";
    bundle_add_value(&script.files, "opens", "%s", opens);
    bundle_add_value(&script.files, "level", "%" PRId64, json_get_int(run->parameters, "level"));
    bundle_add_value(&script.files, "mib", "%d", check_message_mib(run->blueprint->plan->gpu_memory_mib));
    bundle_add_lines(&script.files, "workers", node_names(arena, subjects_of(run)));
    bundle_add_lines(&script.files, "jobs", job_lines(run, jobs));
    ScriptCalls calls = script_calls(arena, run->blueprint->controller);
    return step_script_run(run, &script, calls) ? calls.items : NULL;
}

typedef struct {
    Id id;
    const char *excuse;
    size_t first_call; // either node of a pair may have run the batch script
    size_t calls;
} Ended;

typedef LIST_OF(Ended) EndedList;

// A worker that does not answer loses its result, and that is no failure of the operation.
static bool collect(Run *run, EndedList ended, ScriptCalls calls) {
    Context *ctx = run->ctx;
    Script script = {.path = "steps/check-report.sh",
                     .seconds = FETCH_SECONDS,
                     .files = {.arena = ctx->arena},
                     .output_limit = CHECK_REPORT_LIMIT};
    if (calls.count && !script_run(ctx, &script, calls, NULL, NULL))
        return false;
    FOR_EACH (job, ended) {
        const char *report = NULL;
        for (size_t i = job->first_call; calls.items && i < job->first_call + job->calls; i++) {
            const ScriptCall *call = &calls.items[i];
            if (call->outcome == SCRIPT_SUCCEEDED)
                report = text_or(report, step_log_printable(ctx->arena, call->output, CHECK_REPORT_LIMIT));
            else
                job->excuse = text_format(ctx->arena, "Its report could not be fetched from %s", call->node->name);
        }
        check_job_finish(ctx, job->id, report,
                         step_log_printable(ctx->arena, bytes_of(job->excuse), STEP_OUTPUT_LIMIT));
    }
    return !failed(ctx);
}

static bool finish_ended(Run *run, CheckJobList jobs, const ScriptCall *look) {
    Arena *arena = run->ctx->arena;
    EndedList ended = {0};
    LIST_OF(ScriptCall) fetches = {0};
    FOR_EACH (job, jobs) {
        NodeList nodes = nodes_of_job(run, job);
        const char *status = script_reported(arena, look, text_format(arena, "job %" PRId64, job->id));
        bool is_over = text_starts_with(status, "over ");
        bool is_blocked = text_starts_with(status, "blocked ");
        bool may_wait = is_for(run, "repair") && !job->partner_id && clock_now() - job->created_at < REPAIR_PATIENCE_MS;
        if (status && !is_over && (!is_blocked || may_wait))
            continue;
        const char *excuse = status ? strchr(status, ' ') + 1 : "The worker has left the cluster";
        *LIST_PUSH(arena, &ended) = (Ended){job->id, excuse, fetches.count, is_over ? nodes.count : 0};
        ScriptCalls calls = script_calls(arena, is_over ? nodes : (NodeList){0});
        FOR_EACH (call, calls) {
            bundle_add_value(&call->files, "name", "%" PRId64, job->id);
            *LIST_PUSH(arena, &fetches) = *call;
        }
    }
    return collect(run, ended, (ScriptCalls){fetches.items, fetches.count});
}

// One look. While jobs are left it makes the operation wait, the longer the older they are. Otherwise `free` gets the
// workers that could have another.
static bool see_to_jobs(Run *run, TextList *free) {
    Context *ctx = run->ctx;
    CheckJobList jobs = check_jobs_unfinished(ctx, run->operation->id);
    const ScriptCall *look = start_and_look(run, jobs);
    if (!look || !finish_ended(run, jobs, look))
        return false;
    *free = text_words(ctx->arena, script_reported(ctx->arena, look, "free"));
    jobs = check_jobs_unfinished(ctx, run->operation->id);
    if (!jobs.count)
        return step_log_note(ctx, run->place, NULL);
    int64_t pause = FIRST_LOOK_MS + (clock_now() - jobs.items->created_at) / 4;
    return step_log_note(
               ctx, run->place,
               text_format(ctx->arena, "Waiting for %s", text_count(ctx->arena, (int64_t)jobs.count, "job"))) &&
           run_wait(run, pause < LAST_LOOK_MS ? pause : LAST_LOOK_MS);
}

static Findings findings_of(Run *run) {
    return check_findings(run->ctx, run->blueprint->cluster, check_job_trials(run->ctx, run->operation->id));
}

static bool check_each(Run *run) {
    Context *ctx = run->ctx;
    NodeList subjects = subjects_of(run);
    if (!is_for(run, "repair") && check_is_behind_another(ctx, run->operation->cluster_id, run->operation->id))
        return step_log_note(ctx, run->place, "Waiting for an earlier check") && run_wait(run, BEHIND_MS);
    FOR_EACH (worker, subjects)
        check_job_add(ctx, run->operation->id, worker, NULL);
    TextList free;
    if (!see_to_jobs(run, &free) || run->wake_at)
        return !failed(ctx);
    CheckRun check = check_run_of(run);
    Findings findings = findings_of(run);
    return check_record(ctx, &check, &findings, subjects, false);
}

// Those that got through their own tests without a failure. One that gave way is left alone.
static NodeList fit_for_pairs(Arena *arena, const Findings *findings, NodeList subjects) {
    NodeList fit = {0};
    FOR_EACH (trial, findings->trials) {
        const Node *worker = trial->partner ? NULL : node_named(subjects, trial->worker);
        if (worker && trial->of[TEST_NCCL].outcome != OUTCOME_ABSENT && trial->of[TEST_NCCL].outcome != OUTCOME_FAULT &&
            trial->of[TEST_DCGM].outcome != OUTCOME_FAULT &&
            judge_worker(arena, findings, worker->name, TEST_NCCL).verdict != VERDICT_FAILED)
            *LIST_PUSH(arena, &fit) = *worker;
    }
    return fit;
}

static bool check_pairs(Run *run) {
    Context *ctx = run->ctx;
    Arena *arena = ctx->arena;
    CheckRun check = check_run_of(run);
    if (check.level < CHECK_WITH_PAIRS)
        return step_log_note(ctx, run->place, "Not part of level 1");
    TextList free;
    if (!see_to_jobs(run, &free) || run->wake_at)
        return !failed(ctx);
    Findings findings = findings_of(run);
    NodeList workers = run->blueprint->workers;
    NodeList fit = fit_for_pairs(arena, &findings, subjects_of(run));
    TextList unfit = text_list_except(arena, node_names(arena, subjects_of(run)), node_names(arena, fit));
    TextList available = text_list_except(arena, text_list_among(arena, node_names(arena, workers), free), unfit);
    TrialList pairs = judge_next_pairs(arena, &findings, node_names(arena, fit), available);
    if (!pairs.count)
        return check_record(ctx, &check, &findings, fit, true);
    FOR_EACH (pair, pairs)
        check_job_add(ctx, run->operation->id, node_named(workers, pair->worker), node_named(workers, pair->partner));
    return run_wait(run, 0);
}

// Also the undo: what was found before a Cancel still counts.
static bool conclude(Run *run) {
    Script script = controller_script(run, "steps/check-end.sh");
    return step_script_run(run, &script, script_calls(run->ctx->arena, run->blueprint->controller)) &&
           verdicts_carry_out(run) && check_jobs_forget(run->ctx, run->operation->id) &&
           watch_ask_refresh(run->ctx, run->operation->cluster_id);
}

static const Step STEPS[] = {
    {"each", "Check each idle worker", check_each},
    {"verdicts", "Drain those that failed, and return those that passed", verdicts_carry_out},
    {"pairs", "Check them in pairs", check_pairs},
    {"conclude", "Act on the pairs' results, and tidy up", conclude},
};

const Kind KIND_CHECK = {
    .name = CHECK_KIND,
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Users' jobs are not affected. Read the step's output, then run the checks again.",
    .undo = {"undo", "End its jobs, and tidy up", conclude},
};

const Chore CHORE_SCHEDULE_CHECKS = {"drover-checks", check_schedules_tend, 5 * MINUTE_MS};
const Chore CHORE_EXPIRE_CHECKS = {"drover-sweep", check_results_expire, HOUR_MS};
