// Members' SSH to workers: the host key that all workers of a cluster show, and the ssh_config that leads to them.
//
// A machine's own key changes with Replace and Scale. This one does not, so a member's laptop learns it once.
#pragma once

#include "model/clusters/cluster.h"

// Of a kind that sshd makes none of by itself, so a machine shows it beside its own, and only to those who ask for it.
#define WORKERS_KEY_BITS "384"

// The private key, as its file. Both give NULL, without failing, until the cluster has had a member.
const char *workers_host_key(Context *ctx, Id cluster_id);
const char *workers_host_key_fingerprint(Context *ctx, Id cluster_id);

// A key that the cluster has already stays.
bool workers_host_key_store(Context *ctx, Id cluster_id, const char *fingerprint, const char *private_key);

// Lines for ~/.ssh/config, which name the login node CLUSTER and, given their fingerprint, each worker
// CLUSTER-worker-N. NULL while there is no address to give.
const char *ssh_config_as(Arena *arena, const Cluster *cluster, const char *login, const char *workers_fingerprint);
