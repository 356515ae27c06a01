#include "model/jobs/job_action.h"

#include <inttypes.h>
#include <string.h>

#include "model/access/audit.h"
#include "model/members/member.h"
#include "slurm/duration.h"
#include "slurm/job_files.h"

enum {
    CONTROL_SECONDS = 30,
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

static bool is_among(const char *text, const char *const *names, size_t count) {
    return text_index(text, names, count) >= 0;
}

// Of the states that squeue shows, these are a pending job's.
static bool is_waiting(const Job *job) {
    static const char *const STATES[] = {"PENDING",      "REQUEUED",     "REQUEUE_FED",  "EXPEDITING",
                                         "REQUEUE_HOLD", "SPECIAL_EXIT", "RESV_DEL_HOLD"};
    return is_among(job->state, STATES, COUNT_OF(STATES));
}

// Slurm shows it as completing, like a job that has ended, but has already reset its clock.
bool job_is_requeueing(const Job *job) {
    return text_equal(job->state, "COMPLETING") && job->restarts > 0 && job->run_seconds == 0;
}

static bool is_ending(const Job *job) {
    static const char *const STATES[] = {"COMPLETING", "STAGE_OUT", "REVOKED"};
    return is_among(job->state, STATES, COUNT_OF(STATES)) && !job_is_requeueing(job);
}

static bool is_held_for_admins(const Job *job) {
    static const char *const REASONS[] = {"JobHeldAdmin", "JobHoldMaxRequeue",
                                          "launch failure limit exceeded requeued held"};
    return is_among(job->reason, REASONS, COUNT_OF(REASONS));
}

static bool is_held(const Job *job) {
    static const char *const STATES[] = {"REQUEUE_HOLD", "SPECIAL_EXIT", "RESV_DEL_HOLD"};
    return is_among(job->state, STATES, COUNT_OF(STATES)) || is_held_for_admins(job) ||
           text_equal(job->reason, "ReservationDeleted") || (job->reason && strcasestr(job->reason, "held"));
}

static bool is_later_part(const Job *job) {
    return job_is_part(job) && job->part > 0;
}

static const char *obstacle_to_requeue(Arena *arena, const Job *job) {
    if (job_is_interactive(arena, job))
        return "Only a batch job can be requeued.";
    if (job_is_requeueing(job))
        return "The job is already being requeued.";
    if (is_waiting(job))
        return "The job is not running.";
    if (job->no_requeue)
        return "The job may not be requeued: it has --no-requeue, or the cluster has JobRequeue=0.";
    return is_later_part(job) ? "Slurm requeues a heterogeneous job only as a whole. Requeue its first part." : NULL;
}

const char *job_action_obstacle(Arena *arena, const Project *project, const Cluster *cluster, const Job *job,
                                JobAction action) {
    if (cluster->status != STATUS_RUNNING)
        return "The cluster is not running.";
    if (job->ended_at)
        return "The job has ended.";
    if (is_ending(job))
        return "The job has ended, and Slurm is clearing its nodes.";
    if ((action == JOB_HOLD || action == JOB_TIME_LIMIT) && job_is_scheduled(job))
        return "Slurm lets only scrontab change one of its entries.";
    if (action == JOB_HOLD && !is_waiting(job))
        return "Only a pending job can be held.";
    if (action == JOB_HOLD && is_held(job))
        return "The job is already held.";
    if (action == JOB_RELEASE && !is_held(job))
        return "The job is not held.";
    if (action == JOB_RELEASE && is_held_for_admins(job) && project->role < ROLE_ADMIN)
        return "Only an admin can release this hold.";
    if (action == JOB_TIME_LIMIT && job->is_preempted)
        return "The job is being preempted, so its time limit is fixed.";
    if (action == JOB_CANCEL && is_later_part(job) && is_waiting(job))
        return "Slurm cancels a waiting heterogeneous job only as a whole. Cancel its first part.";
    return action == JOB_REQUEUE ? obstacle_to_requeue(arena, job) : NULL;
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
    if (duration_is_zero(text))
        return fail_field(ctx, "time_limit", DURATION_ZERO_ADVICE);
    if (*minutes > DURATION_MOST)
        return fail_field(ctx, "time_limit", "A time limit may be at most 365 days, or UNLIMITED");
    int64_t run_time = job_run_time(job, ctx->now);
    if (*minutes != DURATION_UNLIMITED && !request->end_now && *minutes * MINUTE_MS <= run_time)
        return fail_field(ctx, "time_limit", "That is %s, and the job has run for %s, so it would end at once",
                          duration_in_words(ctx->arena, *minutes), clock_duration(ctx->arena, run_time));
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
    const char *obstacle = job_action_obstacle(arena, project, cluster, job, action);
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
