#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "api/snapshot.h"
#include "http/job_query.h"
#include "http/listing_query.h"
#include "model/jobs/job_action.h"
#include "model/jobs/job_gpu_use.h"

#define JOB_API CLUSTER_API "/jobs/{job}"

static json_t *job_in_brief(Arena *arena, const Job *job, const Policy *policy) {
    Explanation why = pending_explain(arena, job, policy);
    bool exited = job->ended_at && job->started_at;
    return json_pack("{ss si ss ss ss? ss ss? ss si si so si so so so so so so ss? ss? so so so ss?}", "id", job->id,
                     "tasks", job->tasks, "name", job->name, "user", job->user, "account", job->account, "partition",
                     job->partition, "qos", job->qos, "state", job->state, "gpus", job->gpus, "cpus", job->cpus,
                     "memory_mib", json_int_or_null(job->memory_mib), "node_count", job->node_count, "nodes",
                     json_texts(job->nodes), "time_limit_minutes", json_int_or_null(job->limit_minutes), "submitted_at",
                     json_time(job->submitted_at), "started_at", json_time(job->started_at), "ended_at",
                     json_time(job->ended_at), "expected_start", json_time(job->expected_at), "reason", job->reason,
                     "explanation", why.text, "waiting_helps",
                     why.waiting == WAITING_UNKNOWN ? json_null() : json_boolean(why.waiting == WAITING_HELPS),
                     "exit_code", exited ? json_integer(job->exit_code) : json_null(), "exit_signal",
                     json_int_or_null(job->exit_signal), "exit_reason", job_exit_reason(arena, job));
}

static json_t *jobs_in_brief(Request *request, JobList jobs) {
    Policy policy = job_policy(request->ctx, request->cluster->id, jobs);
    TextList idle = job_gpu_use_idle(request->ctx, request->cluster->id, jobs);
    json_t *items = json_array();
    for (size_t i = 0; i < jobs.count; i++) {
        json_t *item = job_in_brief(request->arena, &jobs.items[i], &policy);
        json_object_set_new(item, "gpus_idle", json_boolean(text_list_has(idle, jobs.items[i].id)));
        json_array_append_new(items, item);
    }
    return items;
}

static void list_jobs(Request *request) {
    Listing listing;
    JobFilter filter = job_filter_from_query(request);
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    JobPage page = job_page(request->ctx, request->cluster->id, &filter, &listing);
    json_t *by_state = json_object();
    for (size_t i = 0; i < page.counts.count; i++)
        json_object_set_new(by_state, page.counts.items[i].state, json_integer(page.counts.items[i].jobs));
    int64_t end = listing.offset + listing.limit;
    reply(request, 200,
          json_pack("{so sI ss? so so sb}", "items", jobs_in_brief(request, page.jobs), "total", (json_int_t)page.total,
                    "next", end < page.total ? listing_url_at(request, end) : NULL, "counts", by_state, "snapshot",
                    api_snapshot(request, filter.history ? SOURCE_ACCOUNTING : SOURCE_CONTROLLER), "simulated",
                    request->cluster->simulated));
}

static json_t *gpu_use_of(Request *request, const Job *job) {
    JobGpuUse use = job_gpu_use_get(request->ctx, request->cluster->id, job);
    if (!use.known)
        return json_null();
    return json_pack("{so sf so so}", "utilisation", use.utilisation < 0 ? json_null() : json_real(use.utilisation),
                     "mean_utilisation", use.mean_utilisation, "peak_memory_mib", json_int_or_null(use.peak_memory_mib),
                     "idle_since", json_time(use.idle_since));
}

static void get_job(Request *request) {
    const Job *job = job_of_request(request);
    if (!job)
        return;
    json_t *alone = json_keep(request->arena, jobs_in_brief(request, (JobList){.items = (Job *)job, .count = 1}));
    json_t *object = json_incref(json_array_get(alone, 0));
    json_object_update_new(
        object,
        json_pack("{ss? ss? ss? ss? so so so sb}", "comment", job->comment, "work_dir", job->work_dir, "command",
                  job->command, "dependency", job->dependency, "gpu_use", gpu_use_of(request, job), "earlier_runs",
                  jobs_in_brief(request, job_earlier_runs(request->ctx, request->cluster->id, job)), "snapshot",
                  api_snapshot(request, SOURCE_CONTROLLER), "simulated", request->cluster->simulated));
    reply(request, 200, object);
}

static void control_job(Request *request) {
    Input input = input_of(request);
    JobActionRequest wanted = {.control = job_action_of_path(request->path)};
    if (wanted.control == JOB_TIME_LIMIT) {
        wanted.time_limit = input_text(&input, "time_limit");
        wanted.end_now = input_bool(&input, "end_now", false);
    } else {
        wanted.whole_array = input_bool(&input, "whole_array", false);
    }
    const Job *job = job_of_request(request);
    const char *done;
    const Task *task = job && input_finish(&input)
                           ? job_action_submit(request->ctx, request->project, request->cluster, job, &wanted, &done)
                           : NULL;
    if (task)
        reply(request, 202,
              json_pack("{so* ss}", "task", request->dry_run ? NULL : json_integer(task->id), "does", done));
}

static void read_output(Request *request) {
    Input input = input_of(request);
    const Job *job = job_of_request(request);
    if (job && input_finish(&input))
        api_reply_with_task(request, job_read_output(request->ctx, request->project, request->cluster, job));
}

const Route api_job_routes[] = {
    {"GET", CLUSTER_API "/jobs", list_jobs, ACCESS_VIEWER, 0},
    {"GET", JOB_API, get_job, ACCESS_VIEWER, 0},
    {"POST", JOB_API "/output", read_output, ACCESS_RESEARCHER, 0},
    {"POST", JOB_API "/cancel", control_job, ACCESS_RESEARCHER, 0},
    {"POST", JOB_API "/hold", control_job, ACCESS_RESEARCHER, 0},
    {"POST", JOB_API "/release", control_job, ACCESS_RESEARCHER, 0},
    {"POST", JOB_API "/requeue", control_job, ACCESS_RESEARCHER, 0},
    {"POST", JOB_API "/time-limit", control_job, ACCESS_RESEARCHER, 0},
    {0},
};
