// A cluster at a glance.
#pragma once

#include "model/clusters/cluster.h"
#include "model/jobs/job.h"
#include "model/nodes/node_health.h"
#include "model/slurm_config/hand_made.h"
#include "model/slurm_config/partition_info.h"

typedef struct {
    bool known;   // the controller has answered at least once; if not, only `health` is set
    int64_t gpus; // a MIG slice counts as one, here and below
    int64_t mig_slices;
    int64_t gpus_allocated;
    int64_t gpus_busy;        // negative where it is unknown
    int64_t gpus_unavailable; // not allocated, on a node that takes no jobs or that the controller does not know
    int64_t workers_schedulable;
    int64_t workers_reserved; // those of them that take only a reservation's jobs
    int64_t jobs_running;
    int64_t jobs_pending;
    HealthCheckList health;
    PartitionInfoList partitions;
    HandMadeList hand_made;
} Overview;

Overview overview_get(Context *ctx, const Cluster *cluster);
