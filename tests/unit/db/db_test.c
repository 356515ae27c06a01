#include "support/database.h"

#include <string.h>

#include "db/db.h"
#include "db/migrate.h"

static int64_t count_users(Context *ctx) {
    return db_int(ctx, "select count(*) from users", NO_PARAMS);
}

static bool add_user(Context *ctx, const char *name) {
    return db_run(ctx, "insert into users (name) values ($1)", PARAMS(name));
}

static void carries_any_text_through_an_array(void **state) {
    Context *ctx = *state;
    const char *texts[] = {"plain", "", "NULL", NULL, "a,\"b\"\\ {c}\n'"};
    Row row;
    assert_true(db_find(ctx, "select $1::text[] as texts",
                        PARAMS(db_array(ctx->arena, (TextList){.items = texts, .count = COUNT_OF(texts)})), &row));
    TextList back = row_texts(row, "texts");
    assert_int_equal(back.count, COUNT_OF(texts));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(back.items[i] ? back.items[i] : "null", texts[i] ? texts[i] : "null");
    assert_false(db_exists(ctx, "select where 'abc' ilike $1", PARAMS(db_containing(ctx->arena, "a_c"))));
}

static void commits_nothing_after_any_failure(void **state) {
    Context *ctx = *state;
    db_begin(ctx);
    add_user(ctx, "first");
    db_begin(ctx);
    fail_field(ctx, "name", "refused");
    assert_false(db_end(ctx));
    error_take(ctx);
    assert_false(db_end(ctx));
    error_take(ctx);
    assert_int_equal(count_users(ctx), 1);
}

static void skips_statements_after_one_has_failed(void **state) {
    Context *ctx = *state;
    assert_false(add_user(ctx, "admin"));
    assert_false(add_user(ctx, "second"));
    assert_int_equal(error_take(ctx).kind, ERROR_INTERNAL);
    assert_int_equal(count_users(ctx), 1);
}

static void cut_connection(Context *ctx) {
    int64_t backend = db_int(ctx, "select pg_backend_pid()", NO_PARAMS);
    assert_true(db_exists(database_other_context(ctx), "select where pg_terminate_backend($1, 30000)",
                          PARAMS(DB_INT(backend))));
}

static void reconnects_between_transactions_only(void **state) {
    Context *ctx = *state;
    cut_connection(ctx);
    assert_int_equal(count_users(ctx), 1);

    db_begin(ctx);
    add_user(ctx, "first");
    cut_connection(ctx);
    add_user(ctx, "second");
    assert_false(db_end(ctx));
    assert_int_equal(error_take(ctx).kind, ERROR_UNAVAILABLE);
    assert_int_equal(count_users(ctx), 1);
}

static void gives_up_a_statement_at_its_limit(void **state) {
    Context *ctx = *state;
    db_limit_statements(ctx->db, 1);
    cut_connection(ctx);
    assert_false(db_run(ctx, "select pg_sleep(600)", NO_PARAMS));
    assert_int_equal(error_take(ctx).kind, ERROR_UNAVAILABLE);
    assert_int_equal(count_users(ctx), 1);
}

static void refuses_writes_behind_a_stale_fence(void **state) {
    Context *ctx = *state;
    db_set_fence(ctx->db, "select where $1::bigint = $2", 7, 7);
    assert_true(add_user(ctx, "first"));
    db_set_fence(ctx->db, "select where $1::bigint = $2", 7, 6);
    assert_false(add_user(ctx, "second"));
    assert_int_equal(error_take(ctx).kind, ERROR_UNAVAILABLE);
    assert_int_equal(count_users(ctx), 2);
}

static void migrates_once_and_refuses_a_newer_database(void **state) {
    Context *ctx = *state;
    assert_true(db_migrate(ctx));
    db_run(ctx, "insert into migrations (name) values ('999_future.sql')", NO_PARAMS);
    assert_false(db_migrate(ctx));
    assert_non_null(strstr(ctx->error.message, "newer Drover"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(carries_any_text_through_an_array),     DATABASE_TEST(commits_nothing_after_any_failure),
        DATABASE_TEST(skips_statements_after_one_has_failed), DATABASE_TEST(reconnects_between_transactions_only),
        DATABASE_TEST(refuses_writes_behind_a_stale_fence),   DATABASE_TEST(migrates_once_and_refuses_a_newer_database),
        DATABASE_TEST(gives_up_a_statement_at_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
