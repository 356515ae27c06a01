// Meters: the stretches of time, each with one size and price, from which every charge is worked out. They are the
// inside of billing.h and private_cluster.h. Whoever changes one holds `ledger_lock`.
#pragma once

#include "model/billing/money.h"
#include "model/billing/term.h"

// A cluster's meters are of the first three kinds, which are the plan types in their order.
typedef enum {
    METER_ON_DEMAND,
    METER_COMMITTED,
    METER_PRIVATE, // costs nothing itself
    METER_RESERVATION,
} MeterKind;

typedef struct {
    Id project_id;
    Id cluster_id; // one of these two pays
    Id private_cluster_id;
    const char *subject; // its name
    Id plan_id;
    MeterKind kind;
    int64_t nodes;
    Money price; // of one node for an hour, before any savings
    const Term *term;
    Money prepaid;
    Time ends_at;   // 0 for never; from then a cluster is On-Demand
    bool confirmed; // until then it only sets credit aside
    bool stopped;
} Meter;

// Starts it now, in place of the payer's present one.
bool meter_start(Context *ctx, const Meter *meter);

// Stops the payer's present meter now, and posts what it owes. One that was never confirmed owes nothing.
bool meter_stop(Context *ctx, const Meter *payer);

bool meter_confirm(Context *ctx, const Meter *payer);

// The one that runs now, or else ran last. False, without failing, where the cluster has none.
bool meter_of_cluster(Context *ctx, Id cluster_id, Meter *meter);

// Moves the start of a cluster's meter that is not confirmed yet to that time. A term keeps its length.
bool meter_postpone(Context *ctx, Id cluster_id, Time start);
