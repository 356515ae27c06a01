// What an operator does to machines: registering them, all or none, and looking after each.
#pragma once

#include "base/buffer.h"
#include "model/machines/machine_request.h"

enum {
    REGISTER_LIMIT = 1024
};

typedef struct {
    MachineList machines;
    TextList ignored_columns;
} Registration;

// One machine, or one for each name of a hostlist. Its name and node address may then be hostlists of the same length.
Registration machines_register(Context *ctx, const MachineRequest *request);

// One request for each row of a CSV; `defaults` fills its empty cells. Faults go to the field "file", each with its
// line. A preview checks all the same, and stores nothing.
// Where the confirmed preview is out of date, this fails and gives the new one.
Registration machines_import(Context *ctx, Bytes file, const MachineRequest *defaults, bool preview);

// The accepted host key stays, so a machine that has only moved is not asked about again. Of a machine in use, only
// the name, the user, the port, the jump host and an address that its cluster does not use can change.
Machine *machine_edit(Context *ctx, const Machine *machine, const MachineRequest *request);

// A machine in use stays in its cluster, and goes into maintenance when that lets it go. Field: "reason".
bool machine_begin_maintenance(Context *ctx, const Machine *machine, const char *reason);

// Both have it checked again before a cluster gets it.
bool machine_end_maintenance(Context *ctx, const Machine *machine);
bool machine_vouch_clean(Context *ctx, const Machine *machine);

// An operator has reinstalled it by hand, so any project may have it. That ends a hold too.
bool machine_vouch_reimaged(Context *ctx, const Machine *machine);

// Only forgets it. Refused while it is in use.
bool machine_remove(Context *ctx, const Machine *machine);
