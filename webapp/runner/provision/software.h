// What a cluster's people get beside the image's packages: further ones, modules, and the image's example.
#pragma once

#include "remote/script.h"
#include "remote/step.h"

// The further packages, on the targets that lack some.
bool software_add_packages(Run *run);

// Those in the operation's parameter `packages`, on all the nodes in service. They then become the cluster's list.
bool software_add_packages_in_service(Run *run);

// On a read-write volume, unless a file is in its place. What keeps it from there is a note, and no failure.
bool software_write_example(Run *run);

// For a script that calls `set_up_modules` from kit/modules.sh.
void software_add_module_files(Run *run, Script *script);

// Has the nodes look for modules on those volumes alone. Another volume at a known path may be a member's to write.
bool software_update_modules(Run *run, MountList mounts);

// For `provision_omits`.
bool software_omits(Context *ctx, Id cluster_id, const Step *step);
