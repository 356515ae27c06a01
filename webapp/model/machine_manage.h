// What an operator does to a registered machine.
#pragma once

#include "model/machine_request.h"

// The accepted host key stays, so a machine that has only moved is not asked about again. Of a machine in use, only
// the name, the user, the port, the jump host and an address that its cluster does not use can change.
Machine *machine_edit(Context *ctx, const Machine *machine, const MachineRequest *request);

// A machine in use stays in its cluster, and goes into maintenance when that lets it go. Field: "reason".
bool machine_begin_maintenance(Context *ctx, const Machine *machine, const char *reason);

// Both have it checked again before a cluster gets it.
bool machine_end_maintenance(Context *ctx, const Machine *machine);
bool machine_vouch_clean(Context *ctx, const Machine *machine);

// Only forgets it. Refused while it is in use.
bool machine_remove(Context *ctx, const Machine *machine);
