// Posting to the ledger, which only ever grows. Reading it is in invoice.h and credit.h.
//
// What is billed by the hour is posted when its day in UTC or its meter ends. The entries do not depend on when or
// how often that is done, or by how many runners.
#pragma once

#include "base/context.h"

// Holds the project's credit and meters still until the transaction ends. Take it after any cluster or plan.
bool ledger_lock(Context *ctx, Id project_id);

// Posts what is due by the context's time, ends the terms and reservations that have run out, and moves On-Demand
// clusters to their plan's present price. It takes the lock.
bool ledger_settle(Context *ctx, Id project_id);

// The same for every project. The runner calls it, and so does whatever changes a plan's price.
bool ledger_settle_all(Context *ctx);
