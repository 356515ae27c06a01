// Changing a cluster's Slurm configuration: the rules that the dialogs and the API share.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/slurm_config/change_effects.h"
#include "model/slurm_config/config_history.h"

// What becomes of a new worker script where no worker is idle: the change is rolled back, the script is run beside the
// jobs of a busy worker, or it goes live as it is.
#define IF_BUSY_CHOICES "stop|beside|untried"

enum {
    ANY_VERSION = -1,
};

typedef struct {
    SlurmConfig config;
    int64_t base_version;          // that the author started from, or ANY_VERSION; another in force is ERROR_CONFLICT
    bool now;                      // empty the partitions that go at once, and do not wait for their jobs
    const char *if_busy;           // one of IF_BUSY_CHOICES, or NULL for the first
    const ConfigVersion *restores; // for the history; may be NULL
} SlurmChange;

// What the cluster's partitions may name.
PartitionScope slurm_change_scope(Context *ctx, Id cluster_id);

// Checks the change and says what it would do. One that changes nothing fails with ERROR_CONFLICT.
const SlurmPreview *slurm_change_preview(Context *ctx, const Project *project, const Cluster *cluster,
                                         const SlurmChange *change);

// The same, and then stores it as the pending version and queues its operation.
// Where the confirmed preview is out of date, this fails and gives the new one.
const SlurmPreview *slurm_change_submit(Context *ctx, const Project *project, const Cluster *cluster,
                                        const SlurmChange *change, Id *operation_id);

// For a cluster that is yet to be created. Faults go to "slurm.extra_conf", "slurm.worker_prolog" and so on.
SlurmConfig slurm_change_check_first(Context *ctx, const SlurmConfig *request);

// Its creation tries and applies this checked configuration, in place of any earlier one.
bool slurm_change_store_first(Context *ctx, Id cluster_id, const SlurmConfig *config);

// The extra lines and scripts that the cluster has, or that its creation was to apply. For admins' eyes.
SlurmConfig slurm_change_portable(Context *ctx, const Cluster *cluster);

// Corrects those of a cluster whose creation is retried.
bool slurm_change_correct_first(Context *ctx, const Cluster *cluster, const SlurmConfig *request);
