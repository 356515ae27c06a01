// One turn of a repair: it looks at how things stand and does the next thing that is due, so a turn that was missed or
// cut short costs only time. Saving a worker's jobs needs no operation, and so waits for none. Rebooting, checking and
// replacing the worker are operations, which later turns follow.
#pragma once

#include "model/repair/turn.h"

bool repair_perform_turn(Context *ctx, Repair *repair, const RepairHands *hands);
