// What an operator says about a machine, in a form, the API or a row of a CSV, and the rules for it.
#pragma once

#include "model/machines/machine.h"

typedef enum {
    MACHINE_FIELD_ADDRESS, // "[user@]host[:port]"; at registration also a hostlist
    MACHINE_FIELD_NAME,    // the address, where empty
    MACHINE_FIELD_PORT,
    MACHINE_FIELD_USER,
    MACHINE_FIELD_JUMP_HOST,
    MACHINE_FIELD_SITE, // the plan's, where empty
    MACHINE_FIELD_PLAN,
    MACHINE_FIELD_SWITCH,
    MACHINE_FIELD_NODE_ADDRESS,
    MACHINE_FIELD_FINGERPRINT,
    MACHINE_FIELD_JUMP_FINGERPRINT,
    MACHINE_FIELD_COUNT,
} MachineField;

// As forms, the API and faults spell them.
extern const char *const MACHINE_FIELD_NAMES[MACHINE_FIELD_COUNT];

typedef struct {
    const char *values[MACHINE_FIELD_COUNT];
    bool allow_console_host;
} MachineRequest;

// The request that would leave the machine as it is.
MachineRequest machine_request_of(Arena *arena, const Machine *machine);

// Checks every field, also after one has failed, and gives the machine that it describes.
Machine machine_request_check(Context *ctx, const MachineRequest *request);
