// The tables of this feature's inputs and answers.
#pragma once

#include "http/request.h"
#include "model/jobs/job.h"
#include "model/jobs/job_action.h"
#include "model/jobs/job_policy.h"
#include "model/kit/shape.h"
#include "slurm/pending.h"

#define JOB_RUN_FIELD "submitted_at"

// Which jobs the URL asks for. A bad value fails the field of its name.
JobFilter job_filter_of(Request *request);

// The pattern's {job}: the one that had the run in JOB_RUN_FIELD, or else the newest. Fails with ERROR_NOT_FOUND.
const Job *job_of_request(Request *request);

// The action that ends the path, with its fields.
bool job_action_read(Request *request, JobActionRequest *wanted);

typedef struct {
    Job job;         // with `expected_at` only where that is a real estimate
    Explanation why; // it waits
    bool is_idle;    // its GPUs are
    TextList silent_nodes;
} ExplainedJob;

typedef LIST_OF(ExplainedJob) ExplainedJobList;

ExplainedJobList jobs_explain(Request *request, JobList jobs);
const ExplainedJob *job_explain(Request *request, const Job *job);

extern const Shape JOB_QUERY, RUN_QUERY, ARRAY_INPUT, TIME_LIMIT_INPUT;

extern const Shape JOB_IN_BRIEF_ANSWER, JOB_ANSWER, BESIDE_JOBS_ANSWER, JOB_ACTION_ANSWER;
