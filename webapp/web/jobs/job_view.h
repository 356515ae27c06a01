// Jobs as the templates show them, wherever they appear.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/jobs/job.h"

// The Jobs tab; with a job, that job's page.
const char *job_url(const Request *request, const Job *job);

// Sets `label`, `tone` and `icon`, for the macro `pill`.
void job_fill_state(View *look, const char *state);

// Sets `silence`, such as "worker-2 does not answer", where there is any.
void job_fill_silence(Arena *arena, View *view, TextList silent_nodes);

// Sets `id`, `url`, `name`, `user`, `state`, `gpus`, `node_list` and `elapsed`.
void job_fill(const Request *request, View *view, const Job *job);

// Adds `at_risk`, for console/jobs/parts/at_risk.cs: the running jobs that a dialog would end.
void job_add_at_risk(Request *request, View *view, JobList jobs);

// A job's URL that goes on meaning this job when its id is given out again.
const char *job_url_of_run(Arena *arena, const char *url, Time submitted_at);
