// Faults that nvidia-smi tells only in queries of their own. Each line begins with a GPU's PCI address. A line that is
// not understood, as from a GPU or a driver that lacks the field, changes nothing.
#pragma once

#include "gpu/gpu.h"

// Of `--query-remapped-rows=gpu_bus_id,remapped_rows.pending,remapped_rows.failure`.
const char *gpu_remap_fault(Arena *arena, const char *line, const char **bus);

// Of `--query-gpu=pci.bus_id,persistence_mode,fabric.state,fabric.status`.
const char *gpu_fabric_fault(Arena *arena, const char *line, const char **bus);

// Gives their faults to the GPUs that have none yet.
void gpu_conditions_apply(Arena *arena, TextList remap_lines, TextList fabric_lines, GpuList gpus);
