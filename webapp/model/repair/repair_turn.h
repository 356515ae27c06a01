// One turn of a repair: it looks at how things stand and does the next thing that is due, so a turn that was missed or
// cut short costs only time. Saving a worker's jobs needs no operation, and so waits for none. Rebooting, checking and
// replacing the worker are operations, which later turns follow.
#pragma once

#include "model/repair/repair_jobs.h"

// What a turn has the runner do on machines.
typedef struct {
    // Runs repair/rescue.sh. Gives its output, or NULL with the context failed.
    const char *(*rescue)(Context *ctx, const Repair *repair, const RescueOrder *order);
    // Sets `fault` where the power is in doubt, or stays off.
    PowerOutcome (*cut_power)(Context *ctx, const Repair *repair, const char **fault);
    int64_t boot_ms; // how long a sound machine may be silent when it boots
} RepairHands;

bool repair_perform_turn(Context *ctx, Repair *repair, const RepairHands *hands);
