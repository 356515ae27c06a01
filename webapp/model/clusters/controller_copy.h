// The copy of a controller's state that the console keeps: Slurm's queue with its scripts, the accounting database,
// and Slurm's settings and keys. It is stored in sealed chunks, which the console never unpacks.
#pragma once

#include "base/buffer.h"
#include "model/clusters/action.h"
#include "model/clusters/copy_manifest.h"

enum {
    COPY_STALE_MS = 2 * MINUTE_MS
};

typedef struct {
    bool exists;
    Time taken_at;
    Time checked_at; // when the controller last had nothing newer; the copy's age counts from here
    int64_t size;
    const char *fault; // why it is not being renewed, wholly or in part; may quote the node
    bool is_stale;     // also where there has been time for a first copy, and there is none

    bool is_failing; // the fault keeps all of it from being renewed
    const char *manifest;
    Time saved_at; // of the queue in it, by the controller's clock
    int64_t next_job_id;
    bool is_exact; // Slurm was stopped for it, and has not run since
} ControllerCopy;

ControllerCopy controller_copy_find(Context *ctx, Id cluster_id);

// Says what Replace of the controller will keep, and what the copy is known to be too old to hold.
bool controller_copy_preview(Context *ctx, const Cluster *cluster, Preview *preview);

// Taking a copy. The one that is kept stays whole until `controller_copy_commit`. While it is frozen, only a last copy
// gets through.
typedef struct {
    Id cluster_id;
    bool is_last;
    Time asked_at;
    CopyManifest manifest;
} CopyDelivery;

// Gives the chunks that are still to be fetched. Fails for a copy that must not replace the one that is kept.
bool controller_copy_begin(Context *ctx, const CopyDelivery *delivery, CopyChunkList *missing);
bool controller_copy_add_chunk(Context *ctx, const CopyDelivery *delivery, const CopyChunk *chunk, Bytes data);
bool controller_copy_commit(Context *ctx, const CopyDelivery *delivery);

bool controller_copy_note_current(Context *ctx, Id cluster_id, Time asked_at);
bool controller_copy_note_fault(Context *ctx, Id cluster_id, const char *fault);

// For Replace, from before it touches the old controller until the new one runs.
bool controller_copy_freeze(Context *ctx, Id cluster_id);
// Before Slurm runs on from it.
bool controller_copy_end_exactness(Context *ctx, Id cluster_id);
// Slurm runs again, and gives no id below `next_job_id`, which may be 0.
bool controller_copy_thaw(Context *ctx, Id cluster_id, int64_t next_job_id);

bool controller_copy_read_chunk(Context *ctx, Id cluster_id, const char *digest, Bytes *data);

// What the snapshots say of the jobs that were submitted, started or ended around the time of the copy or later, as
// lines of "job NAME RAW_ID STATE SUBMITTED". The first answer is kept, since a restored controller changes them.
const char *controller_copy_later_jobs(Context *ctx, Id cluster_id);

// The highest job id that the console has seen.
int64_t controller_copy_highest_job_id(Context *ctx, Id cluster_id);

bool controller_copy_delete(Context *ctx, Id cluster_id);
