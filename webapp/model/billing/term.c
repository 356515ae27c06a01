#include "model/billing/term.h"

#include <ctype.h>
#include <stdlib.h>
#include <time.h>

enum {
    YEAR_MONTHS = 12
};

const Term TERMS[TERM_COUNT] = {
    {1, "1-month", "1 Month Savings Plan", 10}, {3, "3-month", "3 Month Savings Plan", 14},
    {6, "6-month", "6 Month Savings Plan", 20}, {12, "1-year", "1 Year Savings Plan", 25},
    {24, "2-year", "2 Year Savings Plan", 30},  {36, "3-year", "3 Year Savings Plan", 35},
};

static const char *const MONTH_WORDS[] = {"", "m", "mo", "month", "months", "monthsavingsplan"};
static const char *const YEAR_WORDS[] = {"y", "yr", "year", "years", "yearsavingsplan"};

const Term *term_of_months(int64_t months) {
    for (size_t i = 0; i < TERM_COUNT; i++)
        if (TERMS[i].months == months)
            return &TERMS[i];
    return NULL;
}

static const char *without_separators(Arena *arena, const char *text) {
    Buffer out = {.arena = arena};
    for (; *text; text++)
        if (*text != ' ' && *text != '-' && *text != '_')
            buffer_add_char(&out, (char)tolower((unsigned char)*text));
    return buffer_text(&out);
}

bool term_parse(Context *ctx, const char *field, const char *text, const Term **term) {
    *term = NULL;
    text = text_trim(ctx->arena, text_or(text, ""));
    if (!*text || text_equal(without_separators(ctx->arena, text), "ondemand"))
        return true;
    char *rest = NULL;
    int64_t count = strtoll(text, &rest, 10);
    const char *unit = without_separators(ctx->arena, rest);
    if (text_index(unit, MONTH_WORDS, COUNT_OF(MONTH_WORDS)) >= 0)
        *term = term_of_months(count);
    else if (text_index(unit, YEAR_WORDS, COUNT_OF(YEAR_WORDS)) >= 0 && count > 0 && count < YEAR_MONTHS)
        *term = term_of_months(count * YEAR_MONTHS);
    return *term || fail_field(ctx, field, "A term is one of 1-month, 3-month, 6-month, 1-year, 2-year and 3-year");
}

const char *term_text_in_json(Arena *arena, const json_t *value) {
    return money_text_in_json(arena, value);
}

Time term_end(const Term *term, Time start) {
    struct tm parts;
    gmtime_r(&(time_t){start / SECOND_MS}, &parts);
    int day = parts.tm_mday;
    parts.tm_mon += term->months;
    Time end = timegm(&parts) * SECOND_MS + start % SECOND_MS;
    // timegm turns 31 February into 3 March. Going back by those 3 days gives the last day of February.
    return parts.tm_mday == day ? end : end - (Time)parts.tm_mday * DAY_MS;
}

// `due` is worked out from the undiscounted price and rounded once. Multiplying the rounded hourly figure instead would
// repeat its rounding error for every hour of the term.
Quote term_quote(Money price, int64_t workers, const Term *term, Time now) {
    int64_t percent = 100 - (term ? term->savings : 0);
    Money full_hourly = money_scale(price, workers, 1, 1);
    Quote quote = {
        .node_hourly = money_scale(price, percent, 100, 1),
        .hourly = money_scale(full_hourly, percent, 100, 1),
        .ends_at = term ? term_end(term, now) : 0,
    };
    quote.hours = term ? (quote.ends_at - now) / HOUR_MS : CREDIT_HOURS;
    quote.due = money_scale(full_hourly, quote.hours * percent, 100, MONEY_CENT);
    return quote;
}
