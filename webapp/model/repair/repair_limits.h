// When Drover stops repairing by itself.
#pragma once

#include "model/repair/repair_record.h"

// Why the breaker halts this repair; NULL where it does not.
const char *repair_breaker(Context *ctx, const Repair *repair);

// How often the worker's machine was rebooted for a fault in the three days before, and how often it booted unasked.
int64_t repair_earlier_reboots(Context *ctx, const Repair *repair);
int64_t repair_earlier_boots(Context *ctx, const Repair *repair);

// Why the worker cannot be given another machine now; NULL where it can.
const char *repair_obstacle_to_replacing(Context *ctx, const Repair *repair);
