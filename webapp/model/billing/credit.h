// A project's credit: what the operator has granted, less what has been charged.
#pragma once

#include "model/billing/money.h"
#include "model/catalog/plan.h"

enum {
    LOW_CREDIT_HOURS = 72,
    CREDIT_NOTE_LIMIT = 200
};

// As of the context's time, whether or not the runner has posted the charges yet.
typedef struct {
    const char *currency;
    Money balance;
    Money set_aside;  // for clusters being created, and the next 24 hours of what runs
    Money available;  // for something new; may be negative
    Money burn_rate;  // an hour
    int64_t lasts_ms; // at that rate; -1 where nothing is charged by the hour
    bool low;
} Credit;

Credit credit_of(Context *ctx, Id project_id);

// A sentence for a banner, or NULL where credit is not low.
const char *credit_warning(Arena *arena, const Credit *credit);

bool credit_note_low_projects(Context *ctx);

// Takes the project's lock, and fails the field "credit" unless `needed` is available. Nothing needs no credit.
// `purpose` completes "... needs 12.00 USD": "Running this cluster for 24 hours".
bool credit_require(Context *ctx, Id project_id, Money needed, const char *purpose);

// For operators. A negative amount is a correction, and needs a note. Fields: "amount", "note".
bool credit_grant(Context *ctx, Id project_id, const char *amount, const char *note);

// What the project `default` starts with.
bool credit_grant_first(Context *ctx, Id project_id);

// "USD". One for the whole installation.
const char *currency_get(Context *ctx);

// For operators. It relabels every amount and converts none. Field: "currency".
bool currency_set(Context *ctx, const char *currency);

// For the preview of a purchase: what a node of the plan costs just now, by the hour and for each term.
const char *credit_prices_as_facts(Context *ctx, const Plan *plan);
