#include "model/credit.h"
#include "model/ledger.h"
#include "runner/chores.h"

static bool bill(Context *ctx) {
    return ledger_settle_all(ctx) && credit_note_low_projects(ctx);
}

const Chore CHORE_BILLING = {"drover-billing", bill, MINUTE_MS};
