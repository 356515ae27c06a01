// The extra lines and the four scripts, for the macros in slurm_config/macros/fields.cs. Three forms have them.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/slurm_config/slurm_config.h"

// The fields are named as in the API, after `prefix`. One that was not sent is NULL.
SlurmConfig slurm_fields_read(const Request *request, const char *prefix);

// Sets `slurm.extra_conf`, the list `slurm.scripts`, `slurm.tab` and `slurm.manual_url`, and gives `slurm`. The tab is
// that of the first fault, or else `tab`, or else the one that the form was sent from. `image_id` may be 0.
View *slurm_fields_add(Request *request, View *view, const char *prefix, const SlurmConfig *config, const char *tab,
                       Id image_id);

// Sets the list `diffs`, for the macro `config_diffs`.
void slurm_diffs_add(View *view, ConfigDiffList diffs);
