// The operations that a repair asks for. Each has the parameter "incident".
#pragma once

#include "model/operations/operation.h"
#include "model/repair/repair_record.h"

// Both give 0 where the cluster takes no change now.
Id repair_queue_reboot(Context *ctx, const Repair *repair);
Id repair_queue_replacement(Context *ctx, const Repair *repair);

// The one that it has asked for last; NULL where there is none.
const Operation *repair_operation(Context *ctx, const Repair *repair);

// The title of an unfinished operation that reboots, replaces or removes the worker; NULL where there is none.
const char *repair_other_operation(Context *ctx, const Repair *repair);
