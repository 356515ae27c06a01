// cmocka, and a context for each test: `SCRATCH_TEST(test_name)` in the table, `Context *ctx = *state;` in the test.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// cmocka's `fail()` would hide Drover's, so include this header in place of cmocka's, and use `fail_msg`.
#undef fail
#undef fail_msg
#define fail_msg(...) (print_error(__VA_ARGS__), print_error("\n"), _fail(__FILE__, __LINE__))

#include "base/context.h"

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_set_up, scratch_tear_down)

// The context has the default settings and an empty home, which is deleted afterwards. It has no database.
int scratch_set_up(void **state);
int scratch_tear_down(void **state);

// Ends the test with the context's message if the context has failed.
#define assert_not_failed(ctx) assert_string_equal(failed(ctx) ? (ctx)->error.message : "no failure", "no failure")
