// The steps that make a cluster what its blueprint says, in the order in which they run. On a healthy cluster they
// change and restart nothing, so they also serve to mend one and to add workers to it.
#pragma once

#include "remote/step_script.h"

// A machine for every target, once those of removed workers have been given back.
bool provision_acquire(Run *run);

// Names, firewall and munge on every target. It sets the controller's accounting going, and does not wait for it.
bool provision_prepare(Run *run);

// Root's keys and slurm.conf on the login node, which it then publishes.
bool provision_login(Run *run);

// Waits for accounting, starts slurmctld, and reserves the new workers for their test. One that Slurm has lost is new.
bool provision_controller(Run *run);

// slurmd on the workers among the targets.
bool provision_join(Run *run);

// Runs a job on the new workers, after which they count as joined. Without any, it still tries srun itself.
bool provision_test(Run *run);

// Lets users' jobs reach them.
bool provision_admit(Run *run);

// Adds the file `authorized_keys` to a bundle.
void provision_add_root_keys(Run *run, Script *script);

// The steps that a provider may have a part in, beside acquiring. They are left out where it has none.
bool provision_check(Run *run);
bool provision_install(Run *run);
bool provision_mount(Run *run);
