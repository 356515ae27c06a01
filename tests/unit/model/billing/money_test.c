#include "model/billing/money.h"

#include "support/billed.h"

static void prices_are_read_as_people_type_them(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"0", "0.00"},           {"2.5", "2.50"},
        {" 2,50\n", "2.50"},     {".0825", "0.0825"},
        {"0,125", "0.125"},      {"1.234", "1.234"},
        {"1,234.50", "1234.50"}, {"1.234,50", "1234.50"},
        {"1 234,5", "1234.50"},  {"1\u00a0234", "1234.00"},
        {"1'234.5", "1234.50"},  {"1,00,000", "100000.00"},
        {"$12", "12.00"},        {"12,30 €", "12.30"},
        {"EUR 12", "12.00"},     {"+3.", "3.00"},
        {"2.500000", "2.50"},    {"1,000,000", "1000000.00"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Money price = -1;
        money_parse_price(ctx, "price", "Price", CASES[i][0], &price);
        assert_not_failed(ctx);
        assert_string_equal(money_decimal(ctx->arena, price), CASES[i][1]);
    }
}

static void what_is_no_price_is_refused_with_the_cause(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"", "is required"},
        {"free", "such as"},
        {"1e3", "such as"},
        {"1.2.3", "such as"},
        {"12 50", "such as"},
        {".", "such as"},
        {"NaN", "such as"},
        {"1,234", "two ways"},
        {"-1", "cannot be negative"},
        {"0.00001", "4 decimals"},
        {"1000000.01", "at most 1,000,000.00"},
        {"9999999999999999999999999999999999999999", "at most 1,000,000.00"},
        {"99999999999999999999999999999999999999999", "40 characters"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Money price = 0;
        assert_false(money_parse_price(ctx, "price", "Price", CASES[i][0], &price));
        assert_fault(ctx, "price", CASES[i][1]);
    }
}

static void an_amount_is_whole_cents_of_either_sign(void **state) {
    Context *ctx = *state;
    Money amount = 0;
    assert_true(money_parse_amount(ctx, "amount", "Amount", "−$1,234,567.05", &amount));
    assert_string_equal(money_format(ctx->arena, amount, "USD"), "-1,234,567.05 USD");
    assert_false(money_parse_amount(ctx, "amount", "Amount", "1.005", &amount));
    assert_fault(ctx, "amount", "2 decimals");
}

static void a_json_number_keeps_its_digits(void **state) {
    Context *ctx = *state;
    assert_string_equal(money_text_in_json(ctx->arena, json_keep(ctx->arena, json_real(19.99))), "19.99");
    assert_string_equal(money_text_in_json(ctx->arena, json_keep(ctx->arena, json_integer(7))), "7");
}

static void scaling_rounds_a_half_up_and_never_wraps(void **state) {
    (void)state;
    assert_int_equal(money_scale(149, 1, 1, MONEY_CENT), 100);
    assert_int_equal(money_scale(50, 3, 1, MONEY_CENT), 200);
    assert_int_equal(money_scale(MONEY_PRICE_LIMIT, INT64_MAX, 1, 1), INT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(prices_are_read_as_people_type_them),
        SCRATCH_TEST(what_is_no_price_is_refused_with_the_cause),
        SCRATCH_TEST(an_amount_is_whole_cents_of_either_sign),
        SCRATCH_TEST(a_json_number_keeps_its_digits),
        SCRATCH_TEST(scaling_rounds_a_half_up_and_never_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
