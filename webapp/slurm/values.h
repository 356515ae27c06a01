// The small notations in Slurm's output. What cannot be read gives NULL or 0, since nodes may send anything.
#pragma once

#include "base/clock.h"
#include "base/text.h"

typedef struct {
    int gpus;
    int mig_slices;
} GresCount;

// NULL for Slurm's ways of saying nothing: "(null)", "N/A", "None", "Unknown".
const char *slurm_text(const char *text);

// The digits that the text starts with, up to `most`.
int64_t slurm_number(const char *text, int64_t most);

// From seconds since 1970.
Time slurm_time(const char *text);

// The value of `key` among "Key=Value" words.
const char *slurm_setting(Arena *arena, const char *settings, const char *key);

// One amount of "cpu=2,mem=4G,gres/gpu=2,gres/gpu:h100=2". Memory is in MiB. Typed GPUs count only where the untyped
// total is missing.
int64_t slurm_tres(Arena *arena, const char *tres, const char *name);

// Of a node's "gpu:h100:4(S:0,1),gpu:h100_1g.10gb:7(S:0)", or a job's "gres:gpu:2" or "gres/gpu=2".
GresCount slurm_gres(Arena *arena, const char *gres);

// Of "1,4-5" or "1-100:2%4": how many, and (where `list` is not NULL) the first 256 of them.
typedef LIST_OF(int) IndexList;
int slurm_indices(Arena *arena, const char *ranges, IndexList *list);
