// The steps that deal with a cluster's provider.
#pragma once

#include "runner/engine/engine.h"

// Gets a machine for every target, and records how to reach it.
bool machines_acquire(Run *run);

// For a call to the provider.
bool machines_describe_cluster(Run *run, ProviderCluster *cluster);

// Has the provider make the image ready, where it builds images. It touches no node.
bool machines_build_image(Run *run, const Image *image);

// Gives the targets the cluster's image: a fresh disk, or a registered machine's packages.
bool machines_set_image(Run *run);

// Gives back these nodes' machines. It needs none of them to answer.
bool machines_release(Run *run, NodeList nodes);

// Closes the connections and gives back every machine. It needs no node to answer.
bool machines_release_all(Run *run);

// Returns when the node accepts SSH again.
bool machines_reboot(Run *run, const Node *node);
