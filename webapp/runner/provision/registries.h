// The project's registries, as the files that skopeo reads on the login node and the workers.
#pragma once

#include "remote/step.h"

// For the targets, whatever their records say: one may have a fresh disk.
bool registries_install(Run *run);

// For the nodes that lack them. One that does not answer is no failure, and gets them when it is back.
bool registries_update(Run *run);
