// Registering machines, all or none. Each is then checked by the runner.
#pragma once

#include "base/buffer.h"
#include "model/machine_request.h"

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
Registration machines_import(Context *ctx, Bytes file, const MachineRequest *defaults, bool preview);

// Fails the fields "name" and "address" where another machine has them, and keeps it so until the transaction ends.
bool machine_check_unique(Context *ctx, const Machine *machine);

// Writes what an operator says about a machine to the row of its id, or to a new one where that is 0. Gives the id.
Id machine_store(Context *ctx, const Machine *machine);
