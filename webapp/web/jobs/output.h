// A job's output and errors, on its page.
#pragma once

#include "base/view.h"
#include "http/request.h"
#include "slurm/job.h"

// Adds `outputs`, or `output_obstacle`, for console/jobs/parts/output.cs.
void output_add(Request *request, View *view, const Job *job);
