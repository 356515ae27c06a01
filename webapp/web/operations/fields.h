// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

extern const Shape OPERATION_IN_BRIEF_ANSWER, OPERATION_ANSWER;
