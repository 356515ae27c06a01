#include "web/jobs/routes.h"

#include "web/jobs/fields.h"
#include "web/jobs/output_fields.h"
#include "web/monitoring/fields.h"

const Route JOBS_ROUTES[] = {
    PAGE(CLUSTER_PATH "/jobs/{job}", page_show_job, ACCESS_VIEWER),
    PAGE(CLUSTER_PATH "/jobs/{job}/cancel", page_show_job_action, ACCESS_RESEARCHER),
    SUBMIT(CLUSTER_PATH "/jobs/{job}/cancel", page_act_on_job, ACCESS_RESEARCHER),
    PAGE(CLUSTER_PATH "/jobs/{job}/hold", page_show_job_action, ACCESS_RESEARCHER),
    SUBMIT(CLUSTER_PATH "/jobs/{job}/hold", page_act_on_job, ACCESS_RESEARCHER),
    PAGE(CLUSTER_PATH "/jobs/{job}/release", page_show_job_action, ACCESS_RESEARCHER),
    SUBMIT(CLUSTER_PATH "/jobs/{job}/release", page_act_on_job, ACCESS_RESEARCHER),
    PAGE(CLUSTER_PATH "/jobs/{job}/requeue", page_show_job_action, ACCESS_RESEARCHER),
    SUBMIT(CLUSTER_PATH "/jobs/{job}/requeue", page_act_on_job, ACCESS_RESEARCHER),
    PAGE(CLUSTER_PATH "/jobs/{job}/time-limit", page_show_job_action, ACCESS_RESEARCHER),
    SUBMIT(CLUSTER_PATH "/jobs/{job}/time-limit", page_act_on_job, ACCESS_RESEARCHER),

    {"GET", CLUSTER_API "/jobs", call_list_jobs, ACCESS_VIEWER,
     CALL("listJobs", "List the queue, or the finished runs, which outlive the cluster", .tag = "Jobs",
          .query = &JOB_QUERY, .searches = true, .sorts = "id|name|user|partition|state|gpus|time", .form = ANSWER_PAGE,
          .answer = &JOB_IN_BRIEF_ANSWER, .beside = &BESIDE_JOBS_ANSWER)},
    {"GET", CLUSTER_API "/jobs/{job}", call_get_job, ACCESS_VIEWER,
     CALL("getJob", "One job, with its earlier runs and its GPU use", .query = &RUN_QUERY, .answer = &JOB_ANSWER)},
    {"POST", CLUSTER_API "/jobs/{job}/output", call_read_output, ACCESS_RESEARCHER,
     CALL(
         "readJobOutput", "Read the end of a job's output or errors",
         "The task's `output` has the last 64 KiB as they were written, and its `file` has them as a terminal shows them.",
         .query = &RUN_QUERY, .body = &OUTPUT_INPUT, .status = 202, .answer = &TASK_STARTED_ANSWER)},
    {"POST", CLUSTER_API "/jobs/{job}/cancel", call_act_on_job, ACCESS_RESEARCHER,
     CALL("cancelJob", "Cancel a job",
          "The first part of a heterogeneous job takes every part with it, as it does for Requeue.",
          .query = &RUN_QUERY, .body = &ARRAY_INPUT, .status = 202, .answer = &JOB_ACTION_ANSWER)},
    {"POST", CLUSTER_API "/jobs/{job}/hold", call_act_on_job, ACCESS_RESEARCHER,
     CALL("holdJob", "Keep a pending job from starting", .query = &RUN_QUERY, .body = &ARRAY_INPUT, .status = 202,
          .answer = &JOB_ACTION_ANSWER)},
    {"POST", CLUSTER_API "/jobs/{job}/release", call_act_on_job, ACCESS_RESEARCHER,
     CALL("releaseJob", "Let a held job start", .query = &RUN_QUERY, .body = &ARRAY_INPUT, .status = 202,
          .answer = &JOB_ACTION_ANSWER)},
    {"POST", CLUSTER_API "/jobs/{job}/requeue", call_act_on_job, ACCESS_RESEARCHER,
     CALL("requeueJob", "End a batch job and queue it again", .query = &RUN_QUERY, .body = &ARRAY_INPUT, .status = 202,
          .answer = &JOB_ACTION_ANSWER)},
    {"POST", CLUSTER_API "/jobs/{job}/time-limit", call_act_on_job, ACCESS_RESEARCHER,
     CALL("setJobTimeLimit", "Change a job's time limit", .query = &RUN_QUERY, .body = &TIME_LIMIT_INPUT, .status = 202,
          .answer = &JOB_ACTION_ANSWER)},
    {0},
};
