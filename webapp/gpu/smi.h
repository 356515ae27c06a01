// What `nvidia-smi --query-gpu=SMI_FIELDS --format=csv,noheader,nounits` prints.
#pragma once

#include "gpu/gpu.h"

// The name is last, since it may hold a comma.
#define SMI_FIELDS "index,pci.bus_id,uuid,utilization.gpu,memory.used,memory.total,temperature.gpu,power.draw,name"

// Lines that are no GPU's, such as the complaint about a lost one, go to `complaints`.
GpuList smi_parse(Arena *arena, TextList lines, TextList *complaints);
