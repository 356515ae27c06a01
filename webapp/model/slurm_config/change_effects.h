// The preview of a new Slurm configuration, and the sentences in which it says what that does.
#pragma once

#include "model/slurm_config/slurm_config.h"

typedef struct {
    const char *id;
    const char *name;
    const char *user;
    const char *partition;
} PartitionJob;

typedef struct {
    SlurmConfig config; // as it would be stored
    ConfigDiffList diff;
    ConfRestarts restarts;
    TextList effects;  // sentences: what restarts, what is tried first, and what else users would notice
    TextList warnings; // likewise, of what may harm a job
    bool may_end_jobs; // Slurm itself may, under the new settings
    ConfigTrials trials;
    // The partitions that go, and their jobs as of the last snapshot. No other job is concerned.
    TextList leaving;
    int64_t running_jobs;
    int64_t queued_jobs;
    LIST_OF(PartitionJob) jobs; // the running ones
    TextList running_numbers;   // of `jobs`
} SlurmPreview;

// Fills `effects`, `warnings` and `may_end_jobs` from the preview's configuration, restarts and trials.
void change_effects_add(Context *ctx, Id cluster_id, const SlurmConfig *before, SlurmPreview *preview);

// For any action that writes slurm.conf: a sentence, where the cluster still has an earlier release's defaults.
void change_effects_add_new_defaults(Context *ctx, Id cluster_id, TextList *effects);
