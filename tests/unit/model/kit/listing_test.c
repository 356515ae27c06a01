#include "model/kit/listing.h"

#include <libpq-fe.h>

#include "base/settings.h"
#include "support/database.h"

static void add_things(Context *ctx) {
    db_run_script(ctx, "create table things as select generate_series(1, 3) as number");
    assert_not_failed(ctx);
}

static Rows read_things(Context *ctx, int64_t *total) {
    return listing_query_counted(ctx, &(Listing){0}, "select count(*) from things, pg_advisory_xact_lock(1)",
                                 "select number from things", NO_PARAMS, total);
}

// The count waits for this connection's lock, and so its new row is committed between the count and the rows.
static PGconn *add_thing_during_next_count(Context *ctx) {
    PGconn *writer = PQconnectdb(ctx->settings->database);
    PQclear(PQexec(writer, "begin; insert into things values (4); select pg_advisory_xact_lock(1)"));
    assert_true(PQsendQuery(writer, "do $$ begin while not exists (select from pg_locks where not granted)"
                                    " loop perform pg_sleep(0.01); end loop; end $$; commit"));
    return writer;
}

static void rows_and_total_are_of_one_moment(void **state) {
    Context *ctx = *state;
    add_things(ctx);
    PGconn *writer = add_thing_during_next_count(ctx);
    for (int64_t expected = 3; expected <= 4; expected++) {
        int64_t total;
        assert_int_equal(read_things(ctx, &total).count, expected);
        assert_int_equal(total, expected);
    }
    PQfinish(writer);
}

static void a_list_inside_a_change_sees_it_and_lets_it_commit(void **state) {
    Context *ctx = *state;
    add_things(ctx);
    int64_t total;
    db_begin(ctx);
    db_run(ctx, "delete from things where number = 1", NO_PARAMS);
    read_things(ctx, &total);
    assert_int_equal(total, 2);
    assert_true(db_end(ctx));
    assert_int_equal(read_things(database_other_context(ctx), &total).count, 2);
}

static void a_failed_list_leaves_the_connection_usable(void **state) {
    Context *ctx = *state;
    int64_t total;
    read_things(ctx, &total);
    assert_int_equal(error_take(ctx).kind, ERROR_INTERNAL);
    add_things(ctx);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMPTY_DATABASE_TEST(rows_and_total_are_of_one_moment),
        EMPTY_DATABASE_TEST(a_list_inside_a_change_sees_it_and_lets_it_commit),
        EMPTY_DATABASE_TEST(a_failed_list_leaves_the_connection_usable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
