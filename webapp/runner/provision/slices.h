// MIG slices: finding those that the operator has made, and describing them to Slurm.
#pragma once

#include "base/template.h"
#include "remote/step.h"

// Records the slices of the new workers among the targets, and in a Reconfigure those of all. A worker whose slices
// have changed is taken out of service and becomes new, unless it has jobs. The workers named in `unsliced` are not
// asked.
bool slices_discover(Run *run, TextList unsliced);

// The worker's Gres in Slurm: "gpu:h100:8", or "gpu:h100:7,gpu:1g.10gb:7".
const char *slices_gres(Context *ctx, const Blueprint *blueprint, const Node *worker);

// How many GPUs Slurm counts on the worker, where each slice is one.
int slices_gpu_count(Context *ctx, const Blueprint *blueprint, const Node *worker);

// Appends to `gpus` the lines of gres.conf for a worker. False, and none, where it has no slices.
bool slices_describe(Context *ctx, View *view, const Blueprint *blueprint, const Node *worker);
