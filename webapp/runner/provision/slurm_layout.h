// Where the workers' GPUs and switches are, for gres.conf and topology.conf.
#pragma once

#include "base/template.h"
#include "remote/blueprint.h"

// Sets `gpus`: one item for all the workers where their devices are alike, and else one for each worker or slice.
void layout_set_gpus(Context *ctx, View *view, const Blueprint *blueprint);

// Whether there is a topology.conf: the workers are on several switches, and this Slurm can place dynamic nodes.
bool layout_has_topology(Arena *arena, const Blueprint *blueprint);

// Sets `switches` and `switch_names`, if so.
void layout_set_switches(Arena *arena, View *view, const Blueprint *blueprint);

// The operator's label for the worker's switch; NULL where there is none.
const char *layout_switch_of(const Blueprint *blueprint, const Node *worker);
