// What the dialogs that change the Slurm configuration share: a preview that comes between the form and the change.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/slurm_config/slurm_change.h"

// A change of the version in force, with the form's `base_version` and `when`, and a copy of the stored partitions.
SlurmChange slurm_dialog_begin(Request *request);

// Puts the partition at `index`, which may be one past the end. If it is the default, no other one stays so.
void slurm_dialog_put_partition(Request *request, SlurmChange *change, size_t index, const Partition *partition);

// Carries the change out if the form's `intent` is "apply", and then gives NULL, having answered. Otherwise gives the
// dialog's view for slurm_config/macros/dialog.cs, which has `preview` where that is wanted and the change is sound.
View *slurm_dialog_view(Request *request, const SlurmChange *change, bool wants_preview);

// A form was sent with its main button, or with that of its preview.
bool slurm_dialog_is_submitted(const Request *request);
