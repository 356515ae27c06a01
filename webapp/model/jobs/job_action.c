#include "model/jobs/job_action.h"

#include <inttypes.h>
#include <string.h>

#include "base/unicode.h"
#include "model/access/audit.h"
#include "model/members/member.h"
#include "model/nodes/slurm_node.h"
#include "slurm/duration.h"

#define NOT_RUNNING "The cluster is not running."

enum {
    CONTROL_SECONDS = 30,
    OUTPUT_SECONDS = 10,
    TIME_TEXT_LIMIT = 40,
};

static const struct {
    const char *name;
    const char *audited;
    const char *done;
    bool for_arrays;
} JOB_ACTIONS[JOB_ACTION_COUNT] = {
    [JOB_HOLD] = {"hold", "job.hold", "Hold", true},
    [JOB_RELEASE] = {"release", "job.release", "Release", true},
    [JOB_REQUEUE] = {"requeue", "job.requeue", "Requeue", false},
    [JOB_TIME_LIMIT] = {"time-limit", "job.time_limit", "Change the time limit of", false},
    [JOB_CANCEL] = {"cancel", "job.cancel", "Cancel", true},
};

const char *job_action_name(JobAction action) {
    return JOB_ACTIONS[action].name;
}

JobAction job_action_of_path(const char *path) {
    JobAction action = 0;
    while (action + 1 < JOB_ACTION_COUNT && !text_ends_with(path, JOB_ACTIONS[action].name))
        action++;
    return action;
}

static bool may_act_as(Context *ctx, const Project *project, const Cluster *cluster, int64_t uid) {
    if (project->role != ROLE_RESEARCHER)
        return project->role >= ROLE_ADMIN;
    const Member *member = member_of_user(ctx, cluster->id, ctx->actor.user_id);
    return member && member->was_ready && member->uid == uid;
}

bool job_is_controllable(Context *ctx, const Project *project, const Cluster *cluster, const Job *job) {
    return may_act_as(ctx, project, cluster, job->uid);
}

bool job_require_control(Context *ctx, const Project *project, const Cluster *cluster, const Job *job) {
    return job_is_controllable(ctx, project, cluster, job) ||
           fail(ctx, ERROR_FORBIDDEN,
                "Only an admin, or the researcher who is linked to this job's owner, may do this");
}

const Task *job_task_find(Context *ctx, const Project *project, const Cluster *cluster, Id id) {
    const Task *task = task_find(ctx, cluster->id, id);
    int64_t uid = -1;
    if (task)
        text_to_int(json_get_text(task->request.inputs, "uid"), 0, INT64_MAX, &uid);
    if (!task || may_act_as(ctx, project, cluster, uid))
        return task;
    fail(ctx, ERROR_FORBIDDEN, "This task is not about a job of yours");
    return NULL;
}

static bool is_held(const Job *job) {
    return text_equal(job->state, "REQUEUE_HOLD") || text_equal(job->state, "SPECIAL_EXIT") ||
           (job->reason && (strcasestr(job->reason, "held") || strstr(job->reason, "JobHold")));
}

static bool is_later_part(const Job *job) {
    return job_is_part(job) && job->part > 0;
}

const char *job_action_obstacle(const Cluster *cluster, const Job *job, JobAction action) {
    if (cluster->status != STATUS_RUNNING)
        return NOT_RUNNING;
    if (job->ended_at)
        return "The job has ended.";
    if (action == JOB_HOLD && !text_equal(job->state, "PENDING"))
        return "Only a pending job can be held.";
    if (action == JOB_HOLD && is_held(job))
        return "The job is already held.";
    if (action == JOB_RELEASE && !is_held(job))
        return "The job is not held.";
    if (action == JOB_REQUEUE && !job->started_at)
        return "The job has not started.";
    if (action == JOB_REQUEUE && job->output_pattern && !*job->output_pattern)
        return "Only a batch job can be requeued.";
    if (action == JOB_REQUEUE && is_later_part(job))
        return "Slurm requeues a heterogeneous job only as a whole. Requeue its first part.";
    if (action == JOB_CANCEL && is_later_part(job) && !job->started_at)
        return "Slurm cancels a waiting heterogeneous job only as a whole. Cancel its first part.";
    return NULL;
}

bool job_action_fits_array(const Job *job, JobAction action) {
    return JOB_ACTIONS[action].for_arrays && job_is_task(job);
}

bool job_action_takes_all_parts(const Job *job, JobAction action) {
    return job_is_part(job) && job->part == 0 && (action == JOB_CANCEL || action == JOB_REQUEUE);
}

static bool check_time_limit(Context *ctx, const Job *job, const JobActionRequest *request, int64_t *minutes) {
    const char *text = request->time_limit;
    if (text_is_empty(text))
        return fail_field(ctx, "time_limit", "Time limit is required");
    if (strlen(text) > TIME_TEXT_LIMIT || !duration_parse(ctx->arena, text, minutes))
        return fail_field(ctx, "time_limit", "That is not a time. " DURATION_HINT);
    if (*minutes > DURATION_MOST)
        return fail_field(ctx, "time_limit", "A time limit may be at most 365 days, or UNLIMITED");
    if (*minutes != DURATION_UNLIMITED && job->started_at && !request->end_now &&
        job->started_at + *minutes * MINUTE_MS <= ctx->now)
        return fail_field(ctx, "time_limit", "That is %s, and the job has run for %s, so it would end at once",
                          duration_in_words(ctx->arena, *minutes),
                          clock_duration(ctx->arena, ctx->now - job->started_at));
    return true;
}

// What Slurm is told, and what that is in words.
typedef struct {
    const char *id;
    const char *kind;
} Target;

static Target target_of(Arena *arena, const Job *job, const JobActionRequest *request) {
    const char *number = text_format(arena, "%" PRId64, job->number);
    if (request->whole_array)
        return (Target){number, "array"};
    if (job_action_takes_all_parts(job, request->action))
        return (Target){number, "every part of job"};
    return (Target){job->id, "job"};
}

const Task *job_action_submit(Context *ctx, const Project *project, const Cluster *cluster, const Job *job,
                              const JobActionRequest *request, const char **done) {
    if (!job_require_control(ctx, project, cluster, job))
        return NULL;
    Arena *arena = ctx->arena;
    JobAction action = request->action;
    const char *obstacle = job_action_obstacle(cluster, job, action);
    int64_t minutes = 0;
    if (obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    else if (request->whole_array && !job_action_fits_array(job, action))
        fail_field(ctx, "whole_array", "Only an array can be cancelled, held or released as a whole");
    else if (action == JOB_TIME_LIMIT)
        check_time_limit(ctx, job, request, &minutes);
    if (failed(ctx))
        return NULL;
    Target target = target_of(arena, job, request);
    *done = text_format(arena, "%s %s %s%s%s", JOB_ACTIONS[action].done, target.kind, target.id, minutes ? " to " : "",
                        minutes ? duration_in_words(arena, minutes) : "");
    const char *limit = minutes == DURATION_UNLIMITED ? "UNLIMITED" : text_format(arena, "%" PRId64, minutes);
    json_t *inputs =
        json_pack("{ss ss ss ss}", "control", JOB_ACTIONS[action].name, "job", target.id, "run",
                  text_format(arena, "%s %" PRId64, job->id, job->submitted_at / SECOND_MS), "limit", limit);
    if (project->role < ROLE_ADMIN)
        json_object_set_new(inputs, "uid", json_text(text_format(arena, "%" PRId64, job->uid)));
    const Task *task = task_start(ctx, &(TaskRequest){.cluster_id = cluster->id,
                                                      .roles = NODE_CONTROLLER,
                                                      .script = "tasks/job-control.sh",
                                                      .inputs = json_keep(arena, inputs),
                                                      .seconds = CONTROL_SECONDS,
                                                      .changes = true});
    return task && audit_record(ctx, cluster->project_id, JOB_ACTIONS[action].audited, cluster->name, *done) ? task
                                                                                                             : NULL;
}

static const char *job_output_obstacle(const Cluster *cluster, const Job *job) {
    if (cluster->status != STATUS_RUNNING)
        return NOT_RUNNING;
    if (job->output_pattern && !*job->output_pattern)
        return "This is no batch job: its output went to the terminal that started it.";
    if (is_later_part(job))
        return "A heterogeneous job's script runs in its first part, which has the output.";
    if (!job->started_at)
        return "The job has not started, so it has no output.";
    return job->uid < 0 ? "The job's owner is not known." : NULL;
}

// The output may be on the own disk of the job's first node, so it is read there. If that node is away this gives NULL,
// and the login node is asked, which has the file if it is on a volume.
static const char *node_with_output(Context *ctx, Id cluster_id, const Job *job) {
    SlurmNodeList nodes = job->nodes.count ? slurm_nodes_of(ctx, cluster_id, job->nodes.items[0]) : (SlurmNodeList){0};
    bool away = nodes.count == 0 || text_list_has(nodes.items->state.flags, "NOT_RESPONDING");
    return away ? NULL : nodes.items->name;
}

const Task *job_read_output(Context *ctx, const Project *project, const Cluster *cluster, const Job *job) {
    if (!job_require_control(ctx, project, cluster, job))
        return NULL;
    const char *obstacle = job_output_obstacle(cluster, job);
    if (obstacle) {
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
        return NULL;
    }
    json_t *inputs = json_pack("{ss ss}", "uid", text_format(ctx->arena, "%" PRId64, job->uid), "path",
                               unicode_scrub(ctx->arena, bytes_of(job_output_path(ctx->arena, job))));
    return task_start(ctx, &(TaskRequest){.cluster_id = cluster->id,
                                          .node = node_with_output(ctx, cluster->id, job),
                                          .roles = NODE_LOGIN,
                                          .script = "tasks/job-output.sh",
                                          .inputs = json_keep(ctx->arena, inputs),
                                          .seconds = OUTPUT_SECONDS});
}
