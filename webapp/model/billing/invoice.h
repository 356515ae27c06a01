// What a project was charged, as of the context's time. Charges that the runner has yet to post are included.
#pragma once

#include "model/billing/money.h"
#include "model/billing/term.h"
#include "model/kit/listing.h"

typedef enum {
    LEDGER_GRANT,
    LEDGER_CORRECTION,
    LEDGER_ON_DEMAND,
    LEDGER_COMMITTED,
    LEDGER_RESERVATION,
} LedgerKind;

// "grant", "correction", "on-demand", "committed", "reservation".
const char *ledger_kind_name(LedgerKind kind);

typedef struct {
    Id id; // 0 for a charge that is not posted yet
    LedgerKind kind;
    const char *subject; // the cluster or Private Cluster; NULL for credit
    const char *description;
    const char *actor; // who granted or corrected
    Money amount;      // a charge is negative
    Time starts_at;
    Time ends_at; // 0 for credit
} LedgerEntry;

typedef LIST_OF(LedgerEntry) LedgerEntryList;

// Newest first. Only the listing's offset and limit count.
LedgerEntryList invoice_entries(Context *ctx, Id project_id, const Listing *listing, int64_t *total);

// Months are those of UTC, spelt "2030-01". A term counts in the month in which it starts.
typedef struct {
    const char *month;
    Money amount;
} MonthTotal;

typedef LIST_OF(MonthTotal) MonthTotalList;

// Those with charges, newest first.
MonthTotalList invoice_months(Context *ctx, Id project_id);

// What one cluster or Private Cluster cost in one month.
typedef struct {
    const char *month;
    const char *name;
    const char *plan;
    Id cluster_id; // 0 for a Private Cluster
    bool deleted;  // or, for a Private Cluster, ended
    Money hourly_charges;
    Money term_charges;
} Charge;

typedef LIST_OF(Charge) ChargeList;

// The newest month first, and in it the dearest. `month` is empty for all. Field: "month".
ChargeList invoice_charges(Context *ctx, Id project_id, const char *month);

typedef struct {
    const char *cluster;
    const char *plan;
    int64_t workers;
    const Term *term;
    Money prepaid;
    Time starts_at;
    Time ends_at;
} Commitment;

typedef LIST_OF(Commitment) CommitmentList;

// Those that run now, the first to end first.
CommitmentList invoice_commitments(Context *ctx, Id project_id);
