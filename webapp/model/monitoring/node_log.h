// The nodes' logs and their provisioning output: how the collector stores them, and how people read them.
#pragma once

#include "base/buffer.h"
#include "model/access/project.h"
#include "model/kit/listing.h"
#include "model/monitoring/provisioning_log.h"
#include "model/nodes/node.h"

enum {
    LOG_LINES_KEPT = 5000, // of each log
    LOG_LINE_LIMIT = 2000, // bytes
    LOG_DAYS_KEPT = 30,
};

typedef struct {
    const char *name;
    const char *label;
    unsigned roles;   // of the nodes that have it
    const char *path; // on the node; NULL for what operations printed
} LogKind;

typedef LIST_OF(const LogKind *) LogKindList;

typedef struct {
    Id cluster_id;
    const Node *node; // NULL for the provisioning output of all nodes
    const LogKind *kind;
} LogChoice;

typedef struct {
    Time read_at;      // 0 where it never was
    const char *fault; // of the last attempt
} LogFreshness;

// The logs that a node has, or the cluster as a whole where it is NULL. The first is the usual one.
LogKindList log_kinds_of(Arena *arena, const Node *node);

// Fields: "node", "log". An empty node is the cluster as a whole, and an empty log the usual one.
bool log_choose(Context *ctx, Id cluster_id, NodeList nodes, const char *node, const char *log, LogChoice *choice);

// The listing counts back from the end, and searches; the lines come oldest first. What scripts printed is left out
// unless the reader is an admin.
LogLineList log_read(Context *ctx, const LogChoice *choice, Role reader, const Listing *listing, int64_t *total);

LogFreshness log_freshness(Context *ctx, const LogChoice *choice);

// Deletes lines, and the output of operations, that are older than LOG_DAYS_KEPT.
bool log_sweep(Context *ctx);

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
