// The steps that deal with a cluster's provider.
#pragma once

#include "runner/engine.h"

// Gets a machine for every node, and records how to reach it.
bool machines_acquire(Run *run);

// Opens the login node as far as the security groups allow, and records where people reach it.
bool machines_publish_login(Run *run);

// Closes the connections and gives back every machine. It needs no node to answer.
bool machines_release_all(Run *run);

// Returns when the node accepts SSH again.
bool machines_reboot(Run *run, const Node *node);
