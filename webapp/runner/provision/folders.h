// The folders on a cluster's volumes that its members and groups write in. A cluster that never had either gets none.
#pragma once

#include "remote/step.h"

// On every writable volume. What is wrong with a folder is recorded with it, and is no failure here.
bool folders_apply(Run *run);

// The same on the volume of that name alone. `fault` gets the first fault, or NULL.
bool folders_apply_to(Run *run, const char *volume, const char **fault);
