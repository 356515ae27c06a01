// A cluster as it should be, with the machines that it has so far.
#pragma once

#include "model/catalog/image.h"
#include "model/catalog/plan.h"
#include "model/clusters/cluster.h"
#include "model/machines/machine.h"
#include "model/nodes/node.h"
#include "model/volumes/volume.h"

typedef struct {
    const Cluster *cluster;
    const Plan *plan;
    const Image *image; // with the release of Slurm that the controller really has

    MountList mounts;
    MachineList machines; // the registered ones

    // Without the released ones. A node may be in several lists.
    NodeList nodes;
    NodeList workers;
    NodeList targets;     // what the provisioning steps set up: all, unless the operation is about some
    NodeList new_workers; // the targets on which no test job has run
    NodeList controller;  // these two have one node each, until the cluster ends
    NodeList login;

    NodeList leaving; // removed from the cluster, but not yet given back
} Blueprint;

const Blueprint *blueprint_load(Context *ctx, Id cluster_id);

// With these nodes as its targets; no names means all. A running cluster's node that has no machine yet is left out
// unless it is named, since it is another operation's business.
const Blueprint *blueprint_load_for(Context *ctx, Id cluster_id, TextList targets);

// Those of the cluster's registered machines that these nodes have.
MachineList blueprint_machines(Arena *arena, const Blueprint *blueprint, NodeList nodes);

// NULL where the cluster has no such node, and where the node has no registered machine.
const Node *blueprint_node(const Blueprint *blueprint, Id node_id);
const Machine *blueprint_machine(const Blueprint *blueprint, const Node *node);

// The machine as `script_calls` and `ssh_arguments` take it, whether or not it is in use. It has its node's name and
// id, or else its own name.
Node machine_as_node(const Machine *machine);
