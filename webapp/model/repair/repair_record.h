// An incident as its repair sees it. model/repair/incident.h is what people see.
#pragma once

#include "model/nodes/node.h"

typedef enum {
    FAULT_GPU,
    FAULT_HARDWARE,
    FAULT_CHECK,
    FAULT_SILENCE,
    FAULT_BOOT,
} FaultKind;

typedef enum {
    COURSE_REPAIRING,
    COURSE_ASKING,
    COURSE_HALTED,
    COURSE_ATTENTION,
    COURSE_WATCHING,
    COURSE_RESOLVED,
} RepairCourse;

typedef enum {
    PHASE_RESCUE, // its jobs are moved or waited for
    PHASE_REBOOT,
    PHASE_BOOT,
    PHASE_CHECK,
    PHASE_RETURN,
    PHASE_REPLACE,
} RepairPhase;

typedef struct {
    Id id;
    Id cluster_id;
    Id node_id;
    const char *node;
    FaultKind kind;
    const char *cause;
    RepairCourse course;
    const char *note;
    RepairPhase phase;
    const char *boot;
    Id operation_id;
    Time began_at;
    Time opened_at;
    Time drained_at;
    Time approved_at;
    Time phase_at;
    Time power_cut_at;
    Time cleared_at;
    Time looked_at;
} Repair;

typedef struct {
    FaultKind kind;
    const char *cause;
    const char *evidence;
    Time began_at;
} Symptom;

// Gives the new incident's id, or 0 where the worker has an open one.
Id repair_open(Context *ctx, Id node_id, const Symptom *symptom);

// The incidents of these clusters that are due for a turn, the longest waiting first. None is, while the record or
// the controller is being restored.
TextList repairs_due(Context *ctx, TextList cluster_ids);

// Begins a turn. From here on, the connection's writes fail once a later turn has begun.
Repair *repair_take_turn(Context *ctx, Id id);

// With a pause of 0 it gets no further turn.
bool repair_end_turn(Context *ctx, const Repair *repair, int64_t pause_ms);

// Stores the struct, and adds a step to the incident's record where `step` is not NULL.
bool repair_save(Context *ctx, const Repair *repair, const char *step);
bool repair_log(Context *ctx, const Repair *repair, const char *step);
bool repair_drop_approval(Context *ctx, Repair *repair);
bool repair_add_evidence(Context *ctx, const Repair *repair, const char *evidence);

// `outcome` is one of those in sql/124_incidents.sql.
bool repair_resolve(Context *ctx, Repair *repair, const char *outcome, const char *step);
bool repairs_resolve_in_ended_clusters(Context *ctx);

// Whether any incident is still getting turns.
bool repairs_are_open(Context *ctx);

// Whether an incident keeps the worker drained, and whether Drover is at work on it.
bool repair_keeps_drain(Context *ctx, Id node_id);
bool repair_is_under_way(Context *ctx, Id node_id);
