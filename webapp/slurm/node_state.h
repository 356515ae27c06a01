// A node's state as Slurm spells it: "MIXED+DRAIN" from scontrol, "idle*" from sinfo.
#pragma once

#include "base/text.h"

typedef struct {
    const char *base; // IDLE, ALLOCATED, MIXED, DOWN or UNKNOWN; another is kept as it is
    TextList flags;   // DRAIN, NOT_RESPONDING...; unknown ones are kept, and those that all nodes have are left out
    bool schedulable; // new jobs may start there, room and reservations permitting; never with an unknown word
} NodeState;

NodeState node_state_parse(Arena *arena, const char *text);

// A maintenance reservation sets both.
bool node_state_is_reserved(const NodeState *state);
bool node_state_is_in_maintenance(const NodeState *state);

// "draining, not responding"; empty where it has no flag.
const char *node_state_flags_in_words(Arena *arena, const NodeState *state, bool has_jobs);

// For SQL: a state from scontrol is schedulable if all its parts between the plus signs are among these.
TextList node_state_schedulable_parts(Arena *arena);
