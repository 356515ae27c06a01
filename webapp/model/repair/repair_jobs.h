// The jobs of an incident. The snapshots say which may be concerned; repair/rescue.sh on the controller looks at each
// as it is now, and only then acts.
#pragma once

#include "model/repair/repair_record.h"
#include "model/repair/repair_symptom.h"

// The inputs of repair/rescue.sh, which explains them.
typedef struct {
    const char *drain_reason; // NULL leaves the drain alone
    bool takes_over_drain;
    bool may_act;
    bool is_lost;
    bool is_cleared;
    TextList killed;
    TextList suspect;
    int64_t suspect_until;
    TextList cleared_workers;
    TextList jobs;
} RescueOrder;

// Adds the runs that the snapshots have on the worker since the fault. Gives how many are new.
int64_t repair_jobs_note(Context *ctx, const Repair *repair, Reach reach);

// Fills in all but the drain and `may_act`.
RescueOrder repair_jobs_order(Context *ctx, const Repair *repair, Reach reach);

// Takes in what the script has printed.
bool repair_jobs_record(Context *ctx, const Repair *repair, const char *output);

typedef struct {
    int64_t unsettled;
    int64_t urgent;     // hit, and still to be requeued or started early
    int64_t lost;       // hit, whatever became of them
    TextList occupying; // whatever holds part of the worker now
    bool only_stuck;    // those have all been ending for long, and were hit
} JobTally;

JobTally repair_jobs_tally(Context *ctx, const Repair *repair);

// The worker is back in the same boot, so what still runs there has come to no harm. Unless `for_good`, the next look
// judges each job anew.
bool repair_jobs_spare(Context *ctx, const Repair *repair, bool for_good);
