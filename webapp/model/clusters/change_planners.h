// What change.c calls for each change. A planner has the cluster locked, checks the request and fills in the plan.
#pragma once

#include "model/clusters/change.h"

typedef bool Planner(Context *ctx, const Cluster *cluster, const ChangeRequest *request, ChangePlan *plan);

Planner plan_image;
Planner plan_scale;
Planner plan_replace;

// Adds a line to one of the plan's lists.
void plan_say(Context *ctx, TextList *list, const char *format, ...) __attribute__((format(printf, 3, 4)));

// "worker-1, worker-2", or "12 workers" where that would be long.
const char *plan_name_workers(Arena *arena, TextList names);
