// Keeps a probe open to nodes of every live cluster, and asks each its questions when they are due. It is one process
// with one connection to Postgres, and it never waits for a node, so one that hangs delays no other.
#pragma once

#include "model/monitoring/watch.h"
#include "runner/collector/probe.h"

// One node under one watcher.
typedef struct {
    const WatchedCluster *cluster;
    const Node *node;
    bool refresh; // somebody has asked for fresh data since the last question
    void *memory; // the watcher's own, zeroed at first; lost when the collector restarts
} Watch;

// A failure of the context in a callback is logged; a fatal one restarts the collector.
typedef struct {
    const char *name;
    const char *script; // below templates/node; see `probe_open`
    unsigned roles;     // of the nodes to watch
    int seconds;        // for one answer
    size_t answer_limit;
    size_t memory_size;
    void (*forget)(void *memory); // may be NULL

    // Called some four times a second for each idle node, so it must be cheap. NULL where nothing is due.
    const char *(*ask)(Context *ctx, Watch *watch);

    // Gets the answer, or a fault where there was none. After a fault the node is left alone for a moment.
    void (*hear)(Context *ctx, Watch *watch, const ProbeAnswer *answer);

    // Called every second while a question is open, to tell of a delay long before the time limit. May be NULL.
    void (*wait)(Context *ctx, Watch *watch, int64_t waited_ms);
} Watcher;

// The work of a chore. Of several runners, one at a time does it. It returns only on failure.
bool collector_run(Context *ctx, const Watcher *watcher);
