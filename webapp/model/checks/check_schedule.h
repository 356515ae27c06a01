// When Drover checks a cluster's workers unasked. Each worker is due by itself, and is checked once it is idle.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"

enum {
    CHECK_HOURS_LIMIT = 720
};

typedef struct {
    int64_t every_hours; // 0 is never
    int64_t level;
} CheckSchedule;

// Unless an admin has chosen: level 2 once a day where the plan has GPUs, and never otherwise.
CheckSchedule check_schedule_of(Context *ctx, Id cluster_id);

bool check_schedule_set(Context *ctx, const Project *project, const Cluster *cluster, CheckSchedule wanted);

// Queues a check for each cluster that has idle workers which are due, at most once an hour.
bool check_schedules_tend(Context *ctx);
