// After a restore: reads a cluster's settings from its nodes' reports, and has the record adopt them.
#pragma once

#include "runner/restore/roll_call.h"

// Each needs the answers of the controller and the login node.
void found_image(Run *run, Adoption *adoption, const RollCall *roll);
void found_mounts(Run *run, Adoption *adoption, const RollCall *roll);
void found_slurm_config(Run *run, Adoption *adoption, const RollCall *roll);

// Security groups and addresses belong to the project, so no node can change them. A difference is an obstacle.
void found_network(Run *run, Adoption *adoption, const RollCall *roll);
