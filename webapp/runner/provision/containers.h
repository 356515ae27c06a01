// The provisioning step for containers.
#pragma once

#include "remote/script.h"
#include "remote/step.h"

// Writes oci.conf, sets up Pyxis where it is installed and Drover's own plugin elsewhere, and records what the nodes
// have. It comes after the volumes, and before Slurm starts.
bool containers_configure(Run *run);

// For the script that joins workers: what those need that `containers_configure` did not visit.
bool containers_add_for_join(Run *run, Script *script);
