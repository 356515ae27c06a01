#pragma once

#include "model/kit/shape.h"

extern const Shape CHECK_QUERY, CHECK_RESULT_ANSWER, BESIDE_CHECKS_ANSWER, CHECK_SCHEDULE_INPUT;
