// The steps of Replace that carry Slurm's state from the old controller, or from its copy, to the new one. Each is safe
// to repeat, also by a later operation. A worker that does not answer fails none.
#pragma once

#include "remote/step.h"

// Before the old controller is touched: freezes the copy. Where Slurm still answers there, it is stopped for an exact
// one.
bool controller_state_save_last(Run *run);

// The undo of that, while the old machine is still the controller's.
bool controller_state_resume_old(Run *run);

// On the new machine, after `provision_prepare` and before `provision_controller`. It leaves slurmctld running with its
// partitions down. Without a copy it starts nothing, and Slurm then has no record of any worker.
bool controller_state_restore(Run *run);

// Once members and the configuration are up to date: lets jobs start, and notes what the copy was too old to hold.
bool controller_state_settle(Run *run);
