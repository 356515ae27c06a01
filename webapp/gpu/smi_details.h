// What `nvidia-smi -q` says of each GPU's modes, and `nvidia-smi -L` of its slices.
#pragma once

#include "gpu/gpu.h"

typedef struct {
    const char *bus;
    // In the tool's words; NULL where it has "N/A", or lacks the line.
    const char *persistence; // "Enabled" or "Disabled", like the next two
    const char *mig;
    const char *pending_mig;
    const char *fabric_state; // "Completed", "In Progress" or "Not Started"
    const char *fabric_status;
    int slices; // GPU_NO_DATA where the list lacks this GPU
} GpuDetails;

typedef LIST_OF(GpuDetails) GpuDetailsList;

// In the order of the tool's indexes, up to GPU_LIMIT.
GpuDetailsList smi_details_parse(Arena *arena, TextList details, TextList list);
