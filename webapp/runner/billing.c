#include "model/ledger.h"
#include "runner/chores.h"

const Chore CHORE_BILLING = {"drover-billing", ledger_settle_all, MINUTE_MS};
