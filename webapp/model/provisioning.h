// What provisioning needs beyond a cluster's public record, and what it finds out.
#pragma once

#include "base/buffer.h"
#include "base/context.h"

// As a node reported them, checked. NULL for what it has not.
typedef struct {
    const char *hostname;
    const char *hardware; // in slurm.conf's words: "CPUs=64 RealMemory=515000"
} NodeFacts;

// NULL leaves what is stored.
typedef struct {
    const char *slurm;
    const char *driver;
    const char *cuda;
    const char *nccl;
} FoundVersions;

// Fails for a cluster that has ended.
bool provisioning_munge_key(Context *ctx, Id cluster_id, Bytes *key);

// The address ranges that the provider named for the nodes' firewalls. Only CIDR can be stored.
bool provisioning_sources(Context *ctx, Id cluster_id, TextList *console, TextList *gateway);
bool provisioning_set_sources(Context *ctx, Id cluster_id, TextList console, TextList gateway);

bool provisioning_set_endpoint(Context *ctx, Id cluster_id, const char *host, int port, const char *fingerprint);
bool provisioning_set_versions(Context *ctx, Id cluster_id, FoundVersions versions);

// `ssh_route` is JSON.
bool provisioning_set_machine(Context *ctx, Id node_id, const char *address, const char *ssh_route);

NodeFacts provisioning_node_facts(Context *ctx, Id node_id);
bool provisioning_set_node_facts(Context *ctx, Id node_id, NodeFacts facts);

// The test job has run on this worker.
bool provisioning_set_joined(Context *ctx, Id node_id);
