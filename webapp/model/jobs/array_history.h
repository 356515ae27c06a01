// Keeps each task of an array in the history once. Accounting has one record for all the tasks that were cancelled
// before they started, and its list of them may be out of date. The queue tells of each task by itself.
#pragma once

#include "base/context.h"

// Settles the arrays with these numbers, after their rows have been stored. The caller holds the cluster's lock.
void array_history_settle(Context *ctx, const char *cluster, TextList numbers);
