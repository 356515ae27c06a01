// The tables of this feature's inputs and answers.
#pragma once

#include "model/kit/shape.h"

typedef struct {
    const char *state;
    const char *health;
} NodeFilter;

typedef struct {
    bool enabled;
} AutoDrain;

extern const Shape NODE_QUERY, DRAIN_INPUT, REBOOT_INPUT, AUTO_DRAIN_INPUT;

extern const Shape NODE_IN_BRIEF_ANSWER, BESIDE_NODES_ANSWER, NODE_ANSWER, REBOOT_ANSWER, SLICE_ANSWER;
