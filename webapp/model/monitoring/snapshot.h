// How old the collector's copy of Slurm's state is, and whether Slurm still answers.
#pragma once

#include "base/context.h"

enum {
    SNAPSHOT_FRESH_MS = 5 * SECOND_MS,
    SNAPSHOT_LEADERLESS_MS = 10 * SECOND_MS, // time for a collector to start again, or for another to take over
    SNAPSHOT_ABANDONED_MS = 2 * MINUTE_MS,   // longer than any collector at work stays silent
};

typedef enum {
    SOURCE_CONTROLLER, // the queue, nodes and partitions
    SOURCE_ACCOUNTING, // finished jobs and limits
} SnapshotSource;

typedef struct {
    Time taken_at; // of the last good data; 0 where there never was any
    int64_t age_ms;
    bool abandoned;      // the last query went well, but nobody is renewing it, so it says nothing about now
    const char *trouble; // "Controller not answering", or "No fresh data"; NULL while it answers
    const char *fault;   // what the failed query said
    bool awaited;        // it is stale, or somebody has asked for a newer one: look again shortly
} Snapshot;

// Whoever shows one also calls `watch_note_viewer`.
Snapshot snapshot_get(Context *ctx, Id cluster_id, SnapshotSource source);

// For the collector. `asked_at` is when it put the question. With a fault, the last good data stays.
bool snapshot_record(Context *ctx, Id cluster_id, SnapshotSource source, Time asked_at, const char *fault);

// What to say where the source does not answer.
const char *snapshot_trouble(SnapshotSource source);
