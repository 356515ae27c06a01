// What the provider knows of a cluster. One shape serves its file on disk, a request to change it, and the answer.
// Paths here and in the modules that run among the keeper's namespaces are relative to `$DROVER_HOME/local`.
#pragma once

#include "base/context.h"
#include "base/json.h"
#include "base/text.h"

typedef struct {
    Id id;
    const char *mount_path;
    bool read_only;
} LocalVolume;

typedef struct {
    const char *name;
    const char *release; // "trixie", "bookworm"
    TextList packages;
} LocalImage;

typedef struct {
    const char *protocol; // "tcp", "udp", "icmp" or "any"
    int first_port;
    int last_port;
    const char *source; // CIDR
} LocalRule;

typedef LIST_OF(LocalRule) LocalRuleList;

// Where people reach a login node's sshd.
typedef struct {
    TextList hosts;
    int port; // the same at each
} LocalEndpoint;

typedef struct {
    const char *name;
    int number; // its place in the cluster's network
    int gpus;
    const char *gpu_model;
    int gpu_memory_mib;
    const char *image;      // the folder that its disk lies over
    LocalEndpoint endpoint; // no hosts until it is published
    LocalRuleList rules;
    bool is_lost;    // its disks were destroyed, so it never boots again
    Time renewed_at; // of the swap that gave it this machine; 0 for its first

    // Only in an answer, and in a request to renew it.
    const char *host_key;
    const char *private_host_key; // in base64; only in that request
    const char *fault;
} LocalNode;

typedef LIST_OF(LocalNode) LocalNodeList;

typedef struct {
    Id id;
    int64_t fence;
    const char *console_key;
    LIST_OF(LocalVolume) volumes;
    LocalNodeList nodes;
} LocalCluster;

json_t *record_to_json(Arena *arena, const LocalCluster *cluster);
LocalCluster record_from_json(Arena *arena, const json_t *json);

// The clusters that have a record.
typedef LIST_OF(Id) ClusterIds;
bool record_list(Context *ctx, ClusterIds *ids);

// An unknown cluster is an empty one.
bool record_load(Context *ctx, Id id, LocalCluster *cluster);
bool record_save(Context *ctx, const LocalCluster *cluster);

// NULL where the cluster has no such node.
LocalNode *record_node(const LocalCluster *cluster, const char *name);

bool record_same_nodes(Arena *arena, const LocalNode *left, const LocalNode *right);

// A file of the cluster, and the folder with a node's disk.
const char *record_path(Arena *arena, Id id, const char *name);
const char *record_node_path(Arena *arena, Id id, const char *node);
