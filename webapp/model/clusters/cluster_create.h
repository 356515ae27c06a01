// A new cluster: the rules that the form and the API share.
#pragma once

#include "model/access/project.h"
#include "model/catalog/plan.h"
#include "model/clusters/cluster.h"
#include "model/slurm_config/slurm_config.h"

typedef struct {
    const char *name;
    const char *mount_path;
} MountRequest;

// Faults go to the fields of the same names; those of a mount to "volumes[0].name" and "volumes[0].mount_path", and
// too little credit to "credit".
typedef struct {
    const char *name;
    const char *image; // empty for the newest that suits the plan
    TextList packages; // further ones, as they were typed
    const char *plan;  // may be empty on a private cluster
    const char *private_cluster;
    const char *term; // as `term_parse` reads it
    int64_t workers;
    TextList ssh_keys;
    LIST_OF(MountRequest) volumes;
    TextList security_groups;
    const char *lifecycle_script;
    SlurmConfig slurm;       // without partitions; faults go to "slurm.extra_conf" and so on
    const char *auto_repair; // one of REPAIR_MODES; empty for "on"
} ClusterRequest;

// "training-cluster-<timestamp>".
const char *cluster_suggest_name(Context *ctx);

// Checks every field, also after one has failed. Then stores the cluster with its nodes and queues its creation.
Cluster *cluster_create(Context *ctx, const Project *project, const ClusterRequest *request, Id *operation_id);

// The preview of a purchase on the plan, or on a Private Cluster, which costs nothing more. Its size and term are the
// buyer's own choice, so one preview stands for all of them.
void cluster_preview_purchase(Context *ctx, const Plan *plan, bool is_reserved);
