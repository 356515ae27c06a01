// What a controller says its copy is made of. It is all that the console reads of a copy, and it is untrusted.
//
//   trouble TEXT              optional: a part is older than the rest
//   lineage WORD              changes when the queue or the database is made anew
//   saved SECONDS             when Slurm saved the queue
//   next JOB_ID
//   chunk PIECE SHA256 SIZE   in the order in which they make up their piece
//   end
#pragma once

#include "base/context.h"

enum {
    COPY_SIZE_LIMIT = 1024 * 1024 * 1024,
    COPY_CHUNK_LIMIT = 256 * 1024,
    COPY_CHUNK_COUNT_LIMIT = 5000,
};

typedef struct {
    const char *piece;
    const char *digest;
    int64_t size;
} CopyChunk;

typedef LIST_OF(CopyChunk) CopyChunkList;

typedef struct {
    const char *text; // without the trouble
    const char *trouble;
    const char *lineage;
    Time saved_at;
    int64_t next_job_id;
    CopyChunkList chunks;
    int64_t size;
} CopyManifest;

// Fails on one that is cut short, lacks a piece or is over the limits.
bool copy_manifest_parse(Context *ctx, const char *text, CopyManifest *manifest);
