// The sentences in which a preview says what a new Slurm configuration does.
#pragma once

#include "model/slurm_config/slurm_change.h"

// Fills `effects`, `warnings` and `may_end_jobs` from the preview's configuration, restarts and trials.
void change_effects_add(Context *ctx, Id cluster_id, const SlurmConfig *before, SlurmPreview *preview);

// For any action that writes slurm.conf: a sentence, where the cluster still has an earlier release's defaults.
void change_effects_add_new_defaults(Context *ctx, Id cluster_id, TextList *effects);
