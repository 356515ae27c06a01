// The script that runs once on every node of a cluster. It may hold secrets despite the warning, so it is sealed in
// the database and only admins read it back.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/kit/shape.h"

enum {
    LIFECYCLE_SCRIPT_MINUTES = 30 // on one node
};

typedef struct {
    const char *text;
    const char *mark; // what a node keeps once the script has succeeded there
    bool is_skipped;  // it is kept, and runs nowhere
} LifecycleScript;

bool lifecycle_script_exists(Context *ctx, Id cluster_id);
bool lifecycle_script_is_skipped(Context *ctx, Id cluster_id);

// For the runner. NULL, without failing, where the cluster has none.
const LifecycleScript *lifecycle_script_load(Context *ctx, Id cluster_id);

// For people: fails with ERROR_FORBIDDEN unless they are admins. Empty where the cluster has none.
const char *lifecycle_script_read(Context *ctx, const Project *project, Id cluster_id);

// `text` has passed `user_script_check`; empty text removes the script. Nodes where an earlier text has succeeded do
// not run this one.
bool lifecycle_script_store(Context *ctx, Id cluster_id, const char *text);

typedef struct {
    const char
        *text; // NULL keeps the script, and empty text removes it. Its faults are in the field "lifecycle_script"
    bool skip;
    bool rerun; // also on the nodes where it has succeeded
} LifecycleScriptChange;

// For admins, while the cluster has machines. It runs nothing: the next operation that sets a node up does.
bool lifecycle_script_change(Context *ctx, const Project *project, const Cluster *cluster,
                             const LifecycleScriptChange *change);

// Why the cluster's script cannot be changed, or NULL.
const char *lifecycle_script_obstacle(const Cluster *cluster);

extern const Shape LIFECYCLE_SCRIPT_INPUT; // of a LifecycleScriptChange
