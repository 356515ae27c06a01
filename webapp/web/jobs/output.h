// A job's output and errors, on its page and in the API.
#pragma once

#include "base/view.h"
#include "http/request.h"
#include "model/jobs/job_output.h"
#include "model/kit/shape.h"

// Adds `outputs`, or `output_obstacle`, for console/jobs/parts/output.cs.
void output_add(Request *request, View *view, const Job *job);

extern const Shape OUTPUT_INPUT, OUTPUT_FILE_ANSWER;
