// The collector's side of the nodes' logs.
#pragma once

#include "base/buffer.h"
#include "model/node_log.h"

// Where reading goes on. A file with another inode, or a shorter one, is read from its start.
typedef struct {
    const char *inode;
    int64_t position;
} LogPlace;

LogPlace log_place(Context *ctx, Id node_id, const LogKind *kind);

// Adds the whole lines of `text`, which stood in the file at `start`, after `skipped` bytes that were not read.
bool log_append(Context *ctx, Id node_id, const LogKind *kind, LogPlace start, int64_t skipped, Bytes text);

// `fault` is NULL after a read that succeeded.
bool log_note_read(Context *ctx, Id node_id, const char *fault);
