// Keeps the copy of every running controller's state up to date.
#pragma once

#include "model/nodes/node.h"

// Takes the exact copy of a controller on which Slurm has been halted. Gives the fault, or NULL.
const char *state_copy_take_last(Context *ctx, const Node *controller);
