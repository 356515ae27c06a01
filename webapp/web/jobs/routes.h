#pragma once

#include "http/route.h"

extern const Route JOBS_ROUTES[];

Handler page_show_job, page_show_job_action, page_act_on_job;

Handler call_list_jobs, call_get_job, call_read_output, call_act_on_job;
