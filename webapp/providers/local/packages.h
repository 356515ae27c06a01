// Further packages for local nodes, which may have no network. The host downloads the files and runs nothing of them.
// It keeps none, and makes no image of them, so a project's choices cost the host only its nodes' own disks.
#pragma once

#include "remote/script.h"
#include "remote/step.h"

// As `Provider.supply_packages`.
bool local_supply_packages(Run *run, NodeList nodes, TextList packages, Script *script);

// As `Provider.prepare_image`: builds it, and fails unless the cluster's further packages can be installed on it.
bool local_prepare_image(Run *run, const Image *image);
