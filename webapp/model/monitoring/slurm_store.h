// Writes what the collector has heard from Slurm. Each call is one transaction.
#pragma once

#include "model/monitoring/snapshot.h"
#include "slurm/report.h"

enum {
    STORE_LIVE_JOB_LIMIT = 250000,
    STORE_FINISHED_JOB_LIMIT = 20000000,
};

typedef struct {
    Id cluster_id;
    SnapshotSource source;
    // For a piece of the whole queue: the last id of the piece before, or empty. Stored jobs that it skips are gone.
    // NULL for a list of changes.
    const char *after;
    bool closing; // for the last read; any other is ignored once the cluster shuts down
} StorePlace;

// Fails with ERROR_TOO_LARGE past the limits.
bool slurm_store_report(Context *ctx, const StorePlace *place, const SlurmReport *report);

// From when accounting must be read, so that no run is missed.
Time slurm_store_unread_since(Context *ctx, Id cluster_id);

// ID@START for each run that was suspended until lately. If it has ended, Slurm dates that back before such a time.
TextList slurm_store_lately_suspended(Context *ctx, Id cluster_id);

// For a cluster that ends: keeps the runs that accounting lacks, counting running ones as cancelled now, and forgets
// the present state.
bool slurm_store_close(Context *ctx, Id cluster_id);
