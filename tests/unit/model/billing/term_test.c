#include "model/billing/term.h"

#include "support/billed.h"

static void a_term_has_many_spellings(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"1", "1-month"},
        {"1m", "1-month"},
        {"3-month", "3-month"},
        {"6 Months", "6-month"},
        {"12", "1-year"},
        {"1y", "1-year"},
        {"2 Year Savings Plan", "2-year"},
        {"36_months", "3-year"},
        {"", "none"},
        {"On-Demand", "none"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Term *term = NULL;
        assert_true(term_parse(ctx, "term", CASES[i][0], &term));
        assert_string_equal(term ? term->name : "none", CASES[i][1]);
    }
}

static void other_lengths_are_refused(void **state) {
    Context *ctx = *state;
    static const char *const CASES[] = {"0", "2", "-1", "1.5", "4y", "month", "1 week", "99999999999999999999y"};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Term *term = NULL;
        assert_false(term_parse(ctx, "term", CASES[i], &term));
        assert_fault(ctx, "term", "one of 1-month");
    }
}

static const char *end_of(Context *ctx, int months, const char *start) {
    billed_set_clock(ctx, start);
    return clock_iso(ctx->arena, term_end(term_of_months(months), ctx->now));
}

static void a_term_ends_in_its_own_month(void **state) {
    Context *ctx = *state;
    assert_string_equal(end_of(ctx, 3, "2030-11-15T08:00:00.250Z"), "2031-02-15T08:00:00.250Z");
    assert_string_equal(end_of(ctx, 1, "2030-01-31T23:00:00Z"), "2030-02-28T23:00:00.000Z");
    assert_string_equal(end_of(ctx, 12, "2032-02-29T00:00:00Z"), "2033-02-28T00:00:00.000Z");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_term_has_many_spellings),
        SCRATCH_TEST(other_lengths_are_refused),
        SCRATCH_TEST(a_term_ends_in_its_own_month),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
