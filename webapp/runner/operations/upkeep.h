// The steps that end no job: root's keys, the restarts, and Reconfigure.
#pragma once

#include "remote/step.h"

// A step that a row in the table of actions can name.
const Step *upkeep_step(const char *name);
