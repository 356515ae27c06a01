// The provisioning step for containers.
#pragma once

#include "remote/step.h"

// Writes oci.conf, sets up Enroot and Pyxis where they are installed, and records what the nodes have. It comes after
// the volumes, and before Slurm starts.
bool containers_configure(Run *run);
