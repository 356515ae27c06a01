// What one turn of a repair knows, how it records its progress, and whether it may act. repair_turn.h runs the turn.
#pragma once

#include "model/nodes/worker.h"
#include "model/repair/repair_jobs.h"
#include "model/repair/repair_symptom.h"

enum {
    BRISK_MS = SECOND_MS,
    CALM_MS = 5 * SECOND_MS,
    BRISK_FOR_MS = 5 * MINUTE_MS,
    GATHERING_MS = 5 * SECOND_MS, // for the other workers to be read, which may have failed in the same moment
};

// What a turn has the runner do on machines.
typedef struct {
    // Runs repair/rescue.sh. Gives its output, or NULL with the context failed.
    const char *(*rescue)(Context *ctx, const Repair *repair, const RescueOrder *order);
    // Sets `fault` where the power is in doubt, or stays off.
    PowerOutcome (*cut_power)(Context *ctx, const Repair *repair, const char **fault);
    int64_t boot_ms; // how long a sound machine may be silent when it boots
} RepairHands;

typedef struct {
    Context *ctx;
    const RepairHands *hands;
    Repair *repair;
    const Worker *worker;   // NULL once its machine has left the cluster
    const Symptom *symptom; // NULL where it shows none
    Time silent_since;      // 0 unless it is dead or cut off
    Time snapshot_at;
    JobTally jobs;
    bool may_act;
    bool is_cutting_power;
} Turn;

// Where the repair waits for a person, the note says why, and stays.
void turn_set_note(Turn *turn, const char *note);

// These two save the repair, and add `text` to its record unless it is NULL.
bool turn_note_step(Turn *turn, const char *text);
bool turn_enter(Turn *turn, RepairPhase phase, const char *text);

// Says what the repair waits for. Returns true.
bool turn_wait_for(Turn *turn, const char *note);

// Leaves the repair so that an approval starts it afresh.
bool turn_give_up(Turn *turn, const char *why);

// A person has drained the worker, or reserved it for maintenance.
bool turn_worker_is_set_aside(const Turn *turn);
bool turn_needs_persons_leave(const Turn *turn);
bool turn_worker_is_down(const Turn *turn);
bool turn_worker_has_booted(const Turn *turn);
bool turn_worker_is_sound(const Turn *turn);

// Asked before whatever could disturb a job or take a machine away.
bool turn_may_go_on(Turn *turn);
