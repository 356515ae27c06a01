// One GPU as a tool reports it. Whatever a node sends is bounded and checked here.
#pragma once

#include "base/text.h"

enum {
    GPU_LIMIT = 64, // on one node
    SLICES_OF_ONE_GPU = 8,
    SLICE_LIMIT = GPU_LIMIT * SLICES_OF_ONE_GPU,
    GPU_NO_DATA = -1,
};

// A part of a GPU in MIG mode that a job can be given. Numbers are GPU_NO_DATA where they are not known.
typedef struct {
    int slurm_index;
    int instance; // the GPU instance, which has the memory
    int compute;  // the compute instance within it
    const char *profile;
    const char *uuid;
    int activity; // of its engines, in percent
    int memory_used_mib;
    int memory_total_mib;
} GpuSlice;

// A GPU instance as dcgm-exporter measures it.
typedef struct {
    int id;
    int size; // the 3 of 3g.40gb
    int activity;
} GpuInstance;

typedef struct {
    int index;
    int slurm_index; // its place among the files in /dev, or GPU_NO_DATA. The tools count by address instead
    const char *bus; // "0000:3b:00"; NULL where the tool does not tell
    const char *uuid;
    const char *model;
    // Whole numbers, or GPU_NO_DATA.
    int utilisation; // percent
    int memory_used_mib;
    int memory_total_mib;
    int temperature; // Celsius
    int power_watts;
    const char *fault; // why it needs a reset; NULL where the tool sees none
    LIST_OF(GpuInstance) instances;
    LIST_OF(GpuSlice) slices;
    bool slices_are_known;
} Gpu;

typedef LIST_OF(Gpu) GpuList;

// The GPU of that index, added without data if it is new. NULL for an index that is no number below GPU_LIMIT.
Gpu *gpu_at(Arena *arena, GpuList *gpus, const char *index);

// One spelling for the kernel's "0000:3b:00" and nvidia-smi's "00000000:3B:00.0". NULL for what is no PCI address.
const char *gpu_bus(Arena *arena, const char *text);

// GPU_NO_DATA for "[N/A]" and the like, and for what is not from 0 to `most`.
int gpu_number(const char *text, int most);

// Valid UTF-8, cut to a length that a name may have. NULL for "[N/A]" and the like.
const char *gpu_label(Arena *arena, const char *text);

enum {
    GPU_MOST_PERCENT = 100,
    GPU_MOST_MIB = 16 * 1024 * 1024,
    GPU_MOST_CELSIUS = 250,
    GPU_MOST_WATTS = 20000,
};
