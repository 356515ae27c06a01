// The terms that a cluster can be committed for. Wherever a term is a pointer, NULL is On-Demand.
#pragma once

#include "base/json.h"
#include "model/billing/money.h"

enum {
    TERM_COUNT = 6
};

typedef struct {
    int months;
    const char *name;  // "3-month", in forms and the API
    const char *label; // "3 Month Savings Plan"
    int savings;       // percent
} Term;

// The shortest is first.
extern const Term TERMS[TERM_COUNT];

// NULL where there is none of that length.
const Term *term_of_months(int64_t months);

// Reads "3-month", "3", "3m", "3 months", "1y", "1 Year Savings Plan" and the like. Empty text and "on-demand" give
// NULL; anything else that names no term fails `field`.
bool term_parse(Context *ctx, const char *field, const char *text, const Term **term);

// A JSON string or number of months, as text for `term_parse`. NULL for a missing value or null.
const char *term_text_in_json(Arena *arena, const json_t *value);

// The same day and time so many months later in UTC, or the last day of a month that is too short for that.
Time term_end(const Term *term, Time start);

enum {
    CREDIT_HOURS = 24 // what is billed by the hour needs credit for this long
};

typedef struct {
    Money node_hourly; // less the term's savings
    Money hourly;      // for all the workers
    Time ends_at;      // of a term that starts now
    int64_t hours;     // of that term, or CREDIT_HOURS
    Money due;         // for those hours: the credit that is needed, and the whole charge of a term
} Quote;

// `price` is the plan's, for one node and hour.
Quote term_quote(Money price, int64_t workers, const Term *term, Time now);
