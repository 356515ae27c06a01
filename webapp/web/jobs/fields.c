#include "web/jobs/fields.h"

#include "model/jobs/job_gpu_use.h"
#include "model/monitoring/watch.h"
#include "model/nodes/worker_slice.h"
#include "model/repair/incident.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/nodes/fields.h"
#include "web/repair/fields.h"

typedef struct {
    const char *view;
    const char *arrays;
    JobFilter filter;
} JobQuery;

static const Field JOB_QUERY_FIELDS[] = {
    {"view", IN(JobQuery, view), .choices = "queue|history", .usual = "queue"},
    {"state", IN(JobQuery, filter.state), .most = LISTING_SEARCH_LIMIT},
    {"user", IN(JobQuery, filter.user), .most = LISTING_SEARCH_LIMIT},
    {"partition", IN(JobQuery, filter.partition), .most = LISTING_SEARCH_LIMIT},
    {"node", IN(JobQuery, filter.node), .most = LISTING_SEARCH_LIMIT},
    {"array", IN(JobQuery, filter.array), .most = LISTING_SEARCH_LIMIT,
     .about = "The tasks of the array with this number."},
    {"arrays", IN(JobQuery, arrays), .choices = "tasks|folded", .usual = "tasks",
     .about = "With `folded`, an array is one item: its first task in the list's order, with `folded` set."},
    {0},
};
const Shape JOB_QUERY = {INPUT(NULL, JobQuery), .fields = JOB_QUERY_FIELDS};

JobFilter job_filter_of(Request *request) {
    JobQuery query = {0};
    query_read(request, &JOB_QUERY, &query);
    JobFilter sent = query.filter;
    bool history = text_equal(query.view, "history");
    if (!history && !text_equal(text_or(query.view, "queue"), "queue"))
        fail_field(request->ctx, "view", "view must be queue or history");
    bool folded = text_equal(query.arrays, "folded");
    if (!folded && !text_equal(text_or(query.arrays, "tasks"), "tasks"))
        fail_field(request->ctx, "arrays", "arrays must be tasks or folded");
    return (JobFilter){history,
                       text_or(sent.state, NULL),
                       text_or(sent.user, NULL),
                       text_or(sent.partition, NULL),
                       text_or(sent.node, NULL),
                       text_or(sent.array, NULL),
                       folded};
}

static const Field RUN_QUERY_FIELDS[] = {
    {JOB_RUN_FIELD, IN(OneText, text),
     .about =
         "The `submitted_at` of any of the job's runs. Without it, an id that Slurm has used twice means the newer job."},
    {0},
};
const Shape RUN_QUERY = {INPUT(NULL, OneText), .fields = RUN_QUERY_FIELDS};

const Job *job_of_request(Request *request) {
    // Before the search, so that whoever waits for a job that was just submitted counts as looking.
    watch_note_viewer(request->ctx, request->cluster->id);
    const char *id = request_parameter(request, "job");
    OneText run = {0};
    Time submitted_at;
    query_read(request, &RUN_QUERY, &run);
    input_read_group(request, &RUN_QUERY, "", &run);
    if (text_is_empty(run.text))
        return job_find(request->ctx, request->cluster->id, id);
    if (clock_parse(run.text, &submitted_at) && submitted_at > 0)
        return job_find_by_run(request->ctx, request->cluster->id, id, submitted_at);
    fail_field(request->ctx, JOB_RUN_FIELD, JOB_RUN_FIELD " must be a time such as 2030-01-31T09:05:00Z");
    return NULL;
}

static const Field ARRAY_INPUT_FIELDS[] = {
    {"whole_array", IN(JobActionRequest, whole_array), .about = "Every task of the job's array."},
    {0},
};
const Shape ARRAY_INPUT = {INPUT(NULL, JobActionRequest), .fields = ARRAY_INPUT_FIELDS};

static const Field TIME_LIMIT_INPUT_FIELDS[] = {
    {"time_limit", IN(JobActionRequest, time_limit), .flags = FIELD_REQUIRED,
     .about = "As Slurm writes it: 90, 30:00, 2-12 or UNLIMITED. 0 is refused."},
    {"end_now", IN(JobActionRequest, end_now), .about = "Accepts a limit that the job has already passed."},
    {0},
};
const Shape TIME_LIMIT_INPUT = {INPUT(NULL, JobActionRequest), .fields = TIME_LIMIT_INPUT_FIELDS};

bool job_action_read(Request *request, JobActionRequest *wanted) {
    *wanted = (JobActionRequest){.action = job_action_of_path(request->path)};
    return input_read(request, wanted->action == JOB_TIME_LIMIT ? &TIME_LIMIT_INPUT : &ARRAY_INPUT, wanted);
}

ExplainedJobList jobs_explain(Request *request, JobList jobs) {
    Policy policy = job_policy(request->ctx, request->cluster->id, jobs);
    TextList idle = job_gpu_use_idle(request->ctx, request->cluster->id, jobs);
    bool any_runs = false;
    FOR_EACH (job, jobs)
        any_runs = any_runs || ((job->started_at || job->folded.count) && !job->ended_at);
    TextList silent = any_runs ? job_cluster_silent_nodes(request->ctx, request->cluster->id) : (TextList){0};
    ExplainedJobList explained = {0};
    FOR_EACH (job, jobs) {
        ExplainedJob *item = LIST_PUSH(request->arena, &explained);
        *item = (ExplainedJob){*job, pending_explain(request->arena, job, &policy), text_list_has(idle, job->id),
                               job_nodes_among(request->ctx, request->cluster->id, job, silent)};
        item->job.expected_at = item->why.expected_at;
    }
    return explained;
}

const ExplainedJob *job_explain(Request *request, const Job *job) {
    return jobs_explain(request, (JobList){.items = (Job *)job, .count = 1}).items;
}

static void complete_job_in_brief(Request *request, const void *item, json_t *answer) {
    const ExplainedJob *explained = item;
    const Job *job = &explained->job;
    if (explained->why.waiting != WAITING_UNKNOWN)
        JSON_SET(answer, "{sb}", "waiting_helps", explained->why.waiting == WAITING_HELPS);
    if (job->ended_at && job->started_at)
        JSON_SET(answer, "{si}", "exit_code", job->exit_code);
    if (job->started_at)
        JSON_SET(answer, "{sI}", "run_seconds", (json_int_t)(job_run_time(job, request->ctx->now) / SECOND_MS));
    json_t *folded = json_object();
    FOR_EACH (count, job->folded)
        json_object_set_new(folded, count->state, json_integer(count->jobs));
    JSON_SET(answer, "{so}", "folded", folded);
    JSON_SET(answer, "{ss?}", "exit_reason", job_exit_reason(request->arena, job));
}

static const Field JOB_IN_BRIEF_ANSWER_FIELDS[] = {
    {"id", IN(ExplainedJob, job.id)},
    {"tasks", IN(ExplainedJob, job.tasks)},
    {"name", IN(ExplainedJob, job.name)},
    {"user", IN(ExplainedJob, job.user)},
    {"account", IN(ExplainedJob, job.account), .flags = FIELD_NULLABLE},
    {"partition", IN(ExplainedJob, job.partition)},
    {"qos", IN(ExplainedJob, job.qos), .flags = FIELD_NULLABLE},
    {"state", IN(ExplainedJob, job.state)},
    {"gpus", IN(ExplainedJob, job.gpus)},
    {"cpus", IN(ExplainedJob, job.cpus)},
    {"memory_mib", IN(ExplainedJob, job.memory_mib), .flags = FIELD_NULL_IF_ZERO},
    {"node_count", IN(ExplainedJob, job.node_count)},
    {"nodes", IN(ExplainedJob, job.nodes)},
    {"time_limit_minutes", IN(ExplainedJob, job.limit_minutes), .flags = FIELD_NULL_IF_ZERO,
     .about = "-1 is no limit."},
    {"submitted_at", AS(FIELD_TIME, ExplainedJob, job.submitted_at)},
    {"started_at", AS(FIELD_TIME, ExplainedJob, job.started_at)},
    {"ended_at", AS(FIELD_TIME, ExplainedJob, job.ended_at)},
    {"run_seconds", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE, .about = "Without time spent suspended."},
    {"expected_start", AS(FIELD_TIME, ExplainedJob, job.expected_at),
     .about = "Slurm's estimate, where it has a real one."},
    {"reason", IN(ExplainedJob, job.reason), .flags = FIELD_NULLABLE},
    {"explanation", IN(ExplainedJob, why.text), .flags = FIELD_NULLABLE},
    {"waiting_helps", COMPUTED(FIELD_FLAG), .flags = FIELD_NULLABLE},
    {"exit_code", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE},
    {"exit_signal", IN(ExplainedJob, job.exit_signal), .flags = FIELD_NULL_IF_ZERO},
    {"exit_reason", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"gpus_idle", IN(ExplainedJob, is_idle)},
    {"silent_nodes", IN(ExplainedJob, silent_nodes), .about = "Nodes that it holds and that do not answer."},
    {"folded", COMPUTED(FIELD_NUMBER), .flags = FIELD_MAP,
     .about = "The tasks that this item stands for, by state. Empty unless it is a folded array."},
    {0},
};
const Shape JOB_IN_BRIEF_ANSWER = {ANSWER("JobInBrief", ExplainedJob), .complete = complete_job_in_brief,
                                   .fields = JOB_IN_BRIEF_ANSWER_FIELDS};

static const Field GPU_USE_ANSWER_FIELDS[] = {
    {"utilisation", IN(JobGpuUse, utilisation), .flags = FIELD_NULL_IF_NEGATIVE},
    {"mean_utilisation", IN(JobGpuUse, mean_utilisation)},
    {"peak_memory_mib", IN(JobGpuUse, peak_memory_mib), .flags = FIELD_NULL_IF_ZERO},
    {"idle_since", AS(FIELD_TIME, JobGpuUse, idle_since)},
    {0},
};
static const Shape GPU_USE_ANSWER = {ANSWER(NULL, JobGpuUse), .fields = GPU_USE_ANSWER_FIELDS};

static void complete_job(Request *request, const void *item, json_t *answer) {
    const Job *job = &((const ExplainedJob *)item)->job;
    JobGpuUse use = job_gpu_use_get(request->ctx, request->cluster->id, job);
    ExplainedJobList runs = jobs_explain(request, job_earlier_runs(request->ctx, request->cluster->id, job));
    WorkerSliceList slices = gpu_slices_of_job(request->ctx, request->cluster->id, job);
    JSON_SET(answer, "{so}", "slices", JSON_OF_LIST(request, &SLICE_ANSWER, slices));
    IncidentList incidents = incidents_of_job(request->ctx, request->cluster->id, job);
    JSON_SET(answer, "{so}", "incidents", JSON_OF_LIST(request, &INCIDENT_IN_BRIEF_ANSWER, incidents));
    if (use.known)
        JSON_SET(answer, "{so}", "gpu_use", json_of(request, &GPU_USE_ANSWER, &use));
    JSON_SET(answer, "{so so sb}", "earlier_runs", JSON_OF_LIST(request, &JOB_IN_BRIEF_ANSWER, runs), "snapshot",
             snapshot_json(request, SOURCE_CONTROLLER), "simulated", request->cluster->simulated);
}

static const Field JOB_ANSWER_FIELDS[] = {
    {.type = FIELD_PART, .shape = &JOB_IN_BRIEF_ANSWER},
    {"comment", IN(ExplainedJob, job.comment), .flags = FIELD_NULLABLE},
    {"work_dir", IN(ExplainedJob, job.work_dir), .flags = FIELD_NULLABLE},
    {"command", IN(ExplainedJob, job.command), .flags = FIELD_NULLABLE},
    {"dependency", IN(ExplainedJob, job.dependency), .flags = FIELD_NULLABLE},
    {"gpu_use", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &GPU_USE_ANSWER},
    {"slices", COMPUTED(FIELD_OBJECTS), .shape = &SLICE_ANSWER, .about = "The MIG slices that it holds now."},
    {"incidents", COMPUTED(FIELD_OBJECTS), .shape = &INCIDENT_IN_BRIEF_ANSWER,
     .about = "Those that hit any of its runs, newest first. Their `jobs` list this job alone."},
    {"earlier_runs", COMPUTED(FIELD_OBJECTS), .shape = &JOB_IN_BRIEF_ANSWER},
    {"snapshot", COMPUTED(FIELD_OBJECT), .shape = &SNAPSHOT_ANSWER},
    {"simulated", COMPUTED(FIELD_FLAG)},
    {0},
};
const Shape JOB_ANSWER = {ANSWER("Job", ExplainedJob), .complete = complete_job, .fields = JOB_ANSWER_FIELDS};

static const Field BESIDE_JOBS_ANSWER_FIELDS[] = {
    {"counts", COMPUTED(FIELD_NUMBER), .flags = FIELD_MAP,
     .about = "Jobs and array tasks by state, within the other filters."},
    {"snapshot", COMPUTED(FIELD_OBJECT), .shape = &SNAPSHOT_ANSWER},
    {"simulated", COMPUTED(FIELD_FLAG)},
    {0},
};
const Shape BESIDE_JOBS_ANSWER = {.fields = BESIDE_JOBS_ANSWER_FIELDS};

static const Field JOB_ACTION_ANSWER_FIELDS[] = {
    {"task", COMPUTED(FIELD_NUMBER), .flags = FIELD_OPTIONAL, .about = "To poll. A dry run has none."},
    {"does", COMPUTED(FIELD_TEXT), .about = "What becomes of which jobs."},
    {0},
};
const Shape JOB_ACTION_ANSWER = {.fields = JOB_ACTION_ANSWER_FIELDS};
