// How far Drover goes by itself when a worker fails.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"

#define REPAIR_MODES "on|ask|off"

typedef enum {
    REPAIR_ON,  // drains, requeues, reboots and replaces
    REPAIR_ASK, // drains, and leaves the rest until an admin approves
    REPAIR_OFF, // only shows the fault
    REPAIR_MODE_COUNT,
} RepairMode;

const char *repair_mode_name(RepairMode mode);

RepairMode repair_mode_of(Context *ctx, Id cluster_id);

// Fails the field unless `name` is a mode's.
bool repair_mode_check(Context *ctx, const char *field, const char *name);

// Fails the field "mode" for any other name. Going to "off" resumes nothing, but lets admins do so.
bool repair_mode_set(Context *ctx, const Project *project, const Cluster *cluster, const char *name);

// Auto-drain is what "on" and "ask" have in common. Switching it on where it was off gives "ask".
bool auto_drain_is_on(Context *ctx, Id cluster_id);
bool auto_drain_set(Context *ctx, const Project *project, const Cluster *cluster, bool on);
