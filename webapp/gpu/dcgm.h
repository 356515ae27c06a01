// What dcgm-exporter serves at /metrics.
//
// Its XID gauge is left unread: it keeps its last value for ever and misses events, so the kernel log is the authority.
#pragma once

#include "gpu/gpu.h"

// The MIG instances of a GPU count as that one GPU, with their memory added up. It has no utilisation, and gets
// their engine activity instead, weighted by their sizes, where all of them have one.
GpuList dcgm_parse(Arena *arena, const char *text);
