// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

typedef struct {
    const char *node;
    const char *log;
} LogRequest;

extern const Shape MONITORING_QUERY, LOG_QUERY;

extern const Shape MONITORING_ANSWER, LOG_LINE_ANSWER, BESIDE_LOG_ANSWER, TASK_ANSWER, TASK_STARTED_ANSWER;
