// What the collector watches, and how people set its pace. The cost to a cluster does not grow with its viewers.
#pragma once

#include "base/context.h"
#include "model/clusters/status.h"

// Notified when a cluster gains its first viewer, or somebody asks for fresh data.
#define WATCH_CHANNEL "drover_watch"

typedef struct {
    Id id;
    ClusterStatus status;
    bool viewed;
    Time refresh_asked_at;
    const char *version; // changes when its nodes, or the ways to them, do
} WatchedCluster;

typedef LIST_OF(WatchedCluster) WatchedClusterList;

// Whether the collector watches a cluster in this status.
bool watch_covers(ClusterStatus status);

// For every page and call that shows a snapshot: keeps the collector at its quick pace for a minute.
bool watch_note_viewer(Context *ctx, Id cluster_id);

// Asks for new snapshots now. Also for whatever has just changed a cluster.
bool watch_ask_refresh(Context *ctx, Id cluster_id);

// Those that this connection is to watch for the named watcher: with a node that can be reached, and not shutting down.
// It takes the lead for that, one for the local clusters and one for the rest.
WatchedClusterList watch_list_clusters(Context *ctx, const char *watcher);

// True while this connection is the one, of all runners', that does the named work. Ask again at least every ten
// seconds: the lead passes to another when the connection ends or stays silent.
bool watch_take_lead(Context *ctx, const char *name);

// Whether any runner's watcher of this name has the lead for clusters such as this one.
bool watch_has_leader(Context *ctx, const char *watcher, Id cluster_id);
