// The tables for reading a job's output through the API.
#pragma once

#include "model/jobs/job_output.h"
#include "model/kit/shape.h"

typedef struct {
    bool errors;
} OutputRequest;

extern const Shape OUTPUT_INPUT, OUTPUT_FILE_ANSWER;
