// The tables of this feature's inputs and answers.
#pragma once

#include "http/request.h"
#include "model/kit/shape.h"

// The role that decides whether evidence is shown. Outside a project there are only operators.
Role incident_reader(const Request *request);

extern const Shape REPAIR_MODE_INPUT, INCIDENT_QUERY;

extern const Shape INCIDENT_IN_BRIEF_ANSWER, INCIDENT_ANSWER, OPEN_INCIDENT_ANSWER, APPROVAL_ANSWER, LOST_TIME_ANSWER;
