// What the answer of templates/node/probes/node.sh means (no I/O).
#pragma once

#include "model/nodes/node_reading.h"

// Ticks since boot, from which two answers give the load between them.
typedef struct {
    int64_t busy;
    int64_t total;
} CpuTicks;

typedef struct {
    Time asked_at;
    Time heard_at;
    TextList mount_paths;
    bool has_gpus;
    const GpuList *scraped; // from dcgm-exporter; NULL where nvidia-smi was asked
} NodeQuestion;

// False where the text is no whole answer. `ticks` holds the last answer's, and gets this one's.
bool node_answer_parse(Arena *arena, const NodeQuestion *question, const char *text, CpuTicks *ticks,
                       NodeReading *reading);

bool node_answer_has_exporter(const char *text);
