// Reboot and Replace of the controller and the login node. They are actions like those of model/clusters/action.h, but
// belong to a row in Nodes and not to the Actions menu.
#pragma once

#include "model/clusters/action.h"
#include "model/nodes/head.h"

// Each has its `head` and its `path`.
extern const Action HEAD_ACTIONS[];
extern const size_t HEAD_ACTION_COUNT;

// Why the node cannot take that action now, in sentences; NULL where it can.
const char *head_action_obstacle(Arena *arena, const Action *action, HeadList heads);
