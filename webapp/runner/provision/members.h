// The steps that give a cluster its members and groups. They restart nothing, and contact no node where the cluster
// never had either.
#pragma once

#include "remote/script.h"
#include "remote/step.h"

// Accounts, keys and sudo rights alone. It belongs before slurmctld starts, which looks its users' ids up only once.
bool members_add_accounts(Run *run);

// Accounts, homes and associations, for operations that provision nodes. It belongs before new workers get jobs. A
// member's own trouble is recorded with them, and fails the step only where a new worker cannot have a working member.
bool members_apply(Run *run);

// For another step's script: the files from which `member_ssh_set_up` works, where the cluster has had members.
bool members_add_files(Run *run, Script *script, ScriptCalls calls);

// `members_apply` after a change to members or groups. It fails if what was changed does not work.
bool members_apply_change(Run *run);
