// What depends on particular workers, beside Drover's own partitions: reservations, partitions that root made, and jobs
// that can run nowhere else. A scale-down shrinks only what its preview has named.
#pragma once

#include "base/context.h"

typedef struct {
    const char *name; // "reservation training", "partition byhand"
    TextList workers;
} Tie;

typedef LIST_OF(Tie) TieList;

// As of the last snapshot.
TieList ties_of(Context *ctx, Id cluster_id);

// From the lines of templates/node/steps/ties.sh, which are untrusted.
TieList ties_from_report(Context *ctx, Id cluster_id, const char *report);

// Those that are not among the names.
TieList ties_except(Arena *arena, TieList ties, TextList names);

// The names of those that have any of the workers, and the workers that any of them has.
TextList ties_on(Arena *arena, TieList ties, TextList workers);
TextList ties_workers(Arena *arena, TieList ties);

// The workers that queued jobs have asked for by name.
TextList workers_asked_for(Context *ctx, Id cluster_id);

// Those, and the workers that a reservation or any partition picks by name: their removal takes a warning.
TextList workers_that_would_be_missed(Context *ctx, Id cluster_id);

// Sentences for the preview of these workers' removal: what shrinks, and which jobs could no longer start.
TextList ties_describe_losses(Context *ctx, Id cluster_id, TieList ties, TextList workers);

// Adds the sentence about the queued jobs that could not start if their partition had only these workers.
void ties_describe_narrowing(Context *ctx, Id cluster_id, const char *partition, TextList staying, TextList *sentences);
