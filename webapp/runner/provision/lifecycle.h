// The step that runs a cluster's lifecycle script.
#pragma once

#include "remote/step.h"

// On every node where it has not succeeded yet. It belongs after the volumes are mounted and before slurmd starts on
// new workers, in every operation that adds or replaces a node. Without a script no node is contacted.
bool lifecycle_run(Run *run);
