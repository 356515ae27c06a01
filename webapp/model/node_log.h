// The nodes' logs and their provisioning output, as people read them.
#pragma once

#include "model/listing.h"
#include "model/node.h"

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
    Time at; // when Drover read it
    const char *node;
    const char *text;
} LogLine;

typedef LIST_OF(LogLine) LogLineList;

typedef struct {
    Time read_at;      // 0 where it never was
    const char *fault; // of the last attempt
} LogFreshness;

// The logs that a node has, or the cluster as a whole where it is NULL. The first is the usual one.
LogKindList log_kinds_of(Arena *arena, const Node *node);

// Fields: "node", "log". An empty node is the cluster as a whole, and an empty log the usual one.
bool log_choose(Context *ctx, Id cluster_id, NodeList nodes, const char *node, const char *log, LogChoice *choice);

// The listing counts back from the end, and searches; the lines come oldest first.
LogLineList log_read(Context *ctx, const LogChoice *choice, const Listing *listing, int64_t *total);

LogFreshness log_freshness(Context *ctx, const LogChoice *choice);

// Deletes lines, and the output of operations, that are older than LOG_DAYS_KEPT.
bool log_sweep(Context *ctx);
