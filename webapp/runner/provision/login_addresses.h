// Brings a cluster's addresses to its login node. One counts as attached only once it is known to answer.
#pragma once

#include "remote/step.h"

// Attaches and detaches what is due, and records where people reach the login node.
bool login_addresses_apply(Run *run);

// The same for provisioning. It takes the cluster's first address, attaches all anew, and fails only over the first:
// a later one's fault shows on the Network tab.
bool login_addresses_publish(Run *run);
