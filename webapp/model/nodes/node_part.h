// What nodes have confirmed taking. model/clusters/gap.h holds that against what is wanted.
#pragma once

#include "model/nodes/node.h"

#define PART_ROOT_KEYS "root-keys"        // the public keys
#define PART_LIFECYCLE "lifecycle-script" // its mark
#define PART_PACKAGES "packages"          // those of the further packages that it has, between spaces
#define PART_EXAMPLE "example"            // its path, as the login node found it
#define PART_SLURM_CONF "slurm-conf"      // the number of a version that was on trial
#define PART_JOB_SCRIPTS "job-scripts"    // likewise

// SQL: the row `p` of node_parts says that the node `n` may not have the Slurm configuration in force.
#define LACKS_SLURM                                                                                                    \
    "p.part in ('" PART_SLURM_CONF "', '" PART_JOB_SCRIPTS "') and (not p.is_certain or p.has not in ("                \
    " select number::text from slurm_versions where cluster_id = n.cluster_id and state = 'applied'))"

typedef struct {
    const char *name;
    const char *value; // NULL leaves no record: Slurm's files are those in force, or the lifecycle script is yet to run
} NodePart;

// Before it is sent. Until a node confirms, it may have this or what it had.
bool node_part_doubt(Context *ctx, NodeList nodes, NodePart part);

bool node_part_confirm(Context *ctx, Id node_id, NodePart part);

// Read it before the keys themselves, so that a change in between shows as one that is still to be sent.
NodePart node_part_root_keys(Context *ctx, Id cluster_id);

// For one key that was taken off the login node by itself.
bool node_part_drop_root_key(Context *ctx, Id cluster_id, const char *public_key);

// For a cluster whose record was just made from what its nodes have.
bool node_parts_adopt(Context *ctx, Id cluster_id);
