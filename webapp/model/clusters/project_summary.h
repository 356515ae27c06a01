// What the list page says of a whole project. It takes one statement, however many clusters there are.
#pragma once

#include "base/context.h"

typedef struct {
    TextList unanswering;       // the names of running clusters whose controller does not answer
    const char *credit_warning; // worked out only where credit was low at the last grant or round of billing
} ProjectSummary;

ProjectSummary project_summary(Context *ctx, Id project_id);
