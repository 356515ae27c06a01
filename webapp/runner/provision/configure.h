// How an admin's Slurm configuration reaches the nodes.
//
// slurm.conf is always rendered with the version in force (runner/provision/node_conf.h), so provisioning carries it.
// Only the scripts need a step of their own there.
#pragma once

#include "remote/step.h"

// The steps that try and apply the pending version. Until the last has ended, the version before is the one in force.
bool configure_try(Run *run);
bool configure_stage_scripts(Run *run);
bool configure_apply(Run *run);
bool configure_test(Run *run);
bool configure_accept(Run *run);

// Closes the partitions that go, and waits until they have no job; with `now`, it requeues and moves their jobs.
bool configure_empty_partitions(Run *run, bool now);

// Gives the nodes the version in force again, if they may have had the pending one.
bool configure_roll_back(Run *run);

// All of that as one step of a creation, while the workers are still reserved. After a failure the version stays
// pending, for Retry.
bool configure_at_creation(Run *run);

// The scripts in force, on the blueprint's targets. It belongs before slurmctld and slurmd start. Without scripts no
// node is contacted.
bool configure_install_scripts(Run *run);

// For `Kind.omits`, about the two steps above.
bool configure_omits(Context *ctx, Id cluster_id, const Step *step);

// Applies the version in force again, where it has partitions: for after the removal of workers has cut them.
bool configure_resend_partitions(Run *run);
