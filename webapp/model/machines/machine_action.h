// What an operator can have the runner do to one registered machine. Each is an operation, and one runs at a time.
#pragma once

#include "model/machines/machine_holdings.h"
#include "model/operations/operation.h"

typedef enum {
    MACHINE_ACTION_CLEAN,
    MACHINE_ACTION_REBOOT,
    MACHINE_ACTION_POWER_CYCLE,
    MACHINE_ACTION_REIMAGE,
    MACHINE_ACTION_COUNT,
} MachineAction;

typedef struct {
    const char *name; // in URLs, and as the operation's kind
    const char *label;
    const char *effect;
    const char *held_reason; // NULL for work that leaves the machine's content alone
} MachineActionInfo;

const MachineActionInfo *machine_action_info(MachineAction action);

// The work whose name ends the URL's path; MACHINE_ACTION_COUNT for none.
MachineAction machine_action_in_path(const char *path);

// Why it cannot be done now, as a sentence; NULL where it can.
const char *machine_action_obstacle(Context *ctx, const Machine *machine, MachineAction action);

// Gives the operation's id. No cluster gets the machine in the meantime. Fails with ERROR_CONFLICT.
Id machine_action_queue(Context *ctx, Id machine_id, MachineAction action);

// Queues the cleaning of a machine that missed its release, once. Does nothing if it has been seen to meanwhile.
// The operation has the parameter "is_release", and ends as a release does.
bool machine_action_clean_late(Context *ctx, Id machine_id);

// NULL, without failing, where there has been none.
Operation *machine_action_newest(Context *ctx, Id machine_id);

// The machine that the operation is for. Fails where it has been removed.
Machine *machine_action_subject(Context *ctx, Id operation_id);

// Whether no later work has taken the operation's place on its machine.
bool machine_action_is_newest(Context *ctx, Id operation_id);

// Fails where the machine keeps files that it was not known to keep when the reimaging with these parameters was
// queued.
bool machine_action_may_erase(Context *ctx, const Machine *machine, const json_t *parameters);

bool machine_action_site_reimages(Context *ctx, const Machine *machine);

// The machine's cluster has been cleaned off it. It is reimaged first if its site has a command for that, and else
// free. One that keeps files for others, or may be the console's own host, is never erased unasked: it is held instead.
bool machine_action_after_release(Context *ctx, const Machine *machine);

// The preview: which cluster has the machine, and what the action would erase of others' files.
Holdings machine_action_preview(Context *ctx, const Machine *machine, MachineAction action);
