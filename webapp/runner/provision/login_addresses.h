// Brings a cluster's addresses to its login node: on a local site through the gateway, on a pool site through the
// operator's attach command. An address counts as attached only once it is known to answer.
#pragma once

#include "runner/engine/engine.h"

// Attaches and detaches what is due, and records where people reach the login node.
bool login_addresses_apply(Run *run);

// The same for provisioning. It takes the cluster's first address, attaches all anew, and fails only over the first:
// a later one's fault shows on the Network tab.
bool login_addresses_publish(Run *run);

// Lets a local login node's gateway follow the security groups.
bool login_addresses_open(Run *run);

// For a pool cluster that ends. An address that cannot be detached is no failure: a chore goes on trying.
bool login_addresses_release(Run *run);
