// The script that runs once on every node of a cluster. It may hold secrets despite the warning, so it is sealed in
// the database and only admins read it back.
#pragma once

#include "model/project.h"

enum {
    LIFECYCLE_SCRIPT_MINUTES = 30 // on one node
};

typedef struct {
    const char *text;
    const char *mark; // what a node keeps once the script has succeeded there
} LifecycleScript;

bool lifecycle_script_exists(Context *ctx, Id cluster_id);

// For the runner. NULL, without failing, where the cluster has none.
const LifecycleScript *lifecycle_script_load(Context *ctx, Id cluster_id);

// For people: fails with ERROR_FORBIDDEN unless they are admins. Empty where the cluster has none.
const char *lifecycle_script_read(Context *ctx, const Project *project, Id cluster_id);

// `text` has passed `user_script_check`; empty text removes the script. Nodes where an earlier text has succeeded do
// not run this one.
bool lifecycle_script_store(Context *ctx, Id cluster_id, const char *text);

// Makes every node run the script again.
bool lifecycle_script_forget_runs(Context *ctx, Id cluster_id);
