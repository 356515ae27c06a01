// A database of its own for each test: `DATABASE_TEST(test_name)` in the table, `Context *ctx = *state;` in the test.
//
// tests/run starts a Postgres server for each file that includes this header, and names it in DROVER_TEST_DATABASE.
#pragma once

#include "support/scratch.h"

#define DATABASE_TEST(test) cmocka_unit_test_setup_teardown(test, database_set_up, scratch_tear_down)
#define EMPTY_DATABASE_TEST(test) cmocka_unit_test_setup_teardown(test, database_set_up_empty, scratch_tear_down)

// Like `scratch_set_up`, with the migrations applied and what the first start makes.
int database_set_up(void **state);
int database_set_up_empty(void **state);

// For an empty database: applies the migrations whose names sort before that text.
void database_migrate_until(Context *ctx, const char *first_left_out);

// A second context with its own connection to the same database. It is freed with the first.
Context *database_other_context(Context *ctx);
