// Which jobs a URL asks for: `view` (queue or history), `state`, `user`, `partition` and `node`.
#pragma once

#include "http/request.h"
#include "model/jobs/job.h"

#define JOB_RUN_FIELD "submitted_at"

// A bad value fails the field of its name.
JobFilter job_filter_from_query(Request *request);

// The pattern's {job}: the one that had the run in JOB_RUN_FIELD, or else the newest. Fails with ERROR_NOT_FOUND.
const Job *job_of_request(Request *request);

// A job's URL that goes on meaning this job when its id is given out again.
const char *job_url_of_run(Arena *arena, const char *url, Time submitted_at);
