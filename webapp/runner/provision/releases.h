// What the nodes say of their Slurm when they are prepared.
#pragma once

#include "remote/step_script.h"

// Stores each node's version, and fails the step for a node that would join with another release than the controller
// has. Call it before the nodes' other facts are stored: a node without any is new.
bool releases_record(Run *run, ScriptCalls calls);
