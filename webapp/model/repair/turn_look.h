// A turn's visit to the controller, which drains the worker and sees to its jobs.
#pragma once

#include "model/repair/turn.h"

// Has the controller drain the worker and see to the jobs. False where that failed, which the next turn tries again.
bool turn_look(Turn *turn);

bool turn_is_look_due(const Turn *turn, int64_t new_jobs);
