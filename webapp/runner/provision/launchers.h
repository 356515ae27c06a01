// Waiting for the srun and salloc on the login node, whose jobs end with it.
#pragma once

#include "remote/step.h"

// A whole step. It does not wait for the jobs that the admin has agreed to end, for a node that does not answer, or
// where `node` is not the login node.
bool launchers_await(Run *run, const Node *node);
