// What provisioning needs beyond a cluster's public record, and what it finds out.
#pragma once

#include "base/buffer.h"
#include "base/context.h"
#include "slurm/hardware.h"

// As a node reported them, checked. NULL for what it has not.
typedef struct {
    const char *hostname;
    const char *hardware; // in slurm.conf's words: "CPUs=64 RealMemory=515000"
} NodeFacts;

// Of a registered machine, likewise.
typedef struct {
    TextList addresses;   // on all its interfaces
    TextList gpu_numbers; // N of each /dev/nvidiaN
} NodeDevices;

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

// Zeroed where none are stored.
JobDefaults provisioning_job_defaults(Context *ctx, Id cluster_id);
bool provisioning_set_job_defaults(Context *ctx, Id cluster_id, JobDefaults defaults);

// The test job has run on this worker.
bool provisioning_set_joined(Context *ctx, Id node_id);

// For a controller that starts afresh: every worker is new to it.
bool provisioning_forget_joins(Context *ctx, Id cluster_id);

NodeDevices provisioning_devices(Context *ctx, Id node_id);
bool provisioning_set_devices(Context *ctx, Id node_id, NodeDevices devices);

// Every address of the cluster's nodes, each once: MPI and NCCL use whichever network is fastest.
TextList provisioning_peer_addresses(Context *ctx, Id cluster_id);

typedef enum {
    CONFINEMENT_UNKNOWN, // until the cluster has its machines
    CONFINEMENT_NONE,
    CONFINEMENT_CGROUPS, // jobs are held to their CPUs, memory and GPUs
} Confinement;

Confinement provisioning_confinement(Context *ctx, Id cluster_id);
bool provisioning_set_confinement(Context *ctx, Id cluster_id, bool confines_jobs);

bool provisioning_is_on_pool(Context *ctx, Id cluster_id);

// The operation creates a cluster, and is not the first to try.
bool provisioning_is_retried_creation(Context *ctx, Id operation_id);
