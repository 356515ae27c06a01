// A node's state as Slurm spells it: "MIXED+DRAIN" from scontrol, "idle*" from sinfo.
#pragma once

#include "base/text.h"

typedef struct {
    const char *base; // IDLE, ALLOCATED, MIXED, DOWN or UNKNOWN; another is kept as it is
    TextList flags;   // DRAIN, NOT_RESPONDING...; unknown ones are kept, and those that all nodes have are left out
    bool schedulable; // new jobs may start there, room permitting; never with an unknown base state or flag
} NodeState;

NodeState node_state_parse(Arena *arena, const char *text);
