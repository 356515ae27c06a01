#include "support/database.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/process.h"
#include "db/db.h"
#include "db/migrate.h"

enum {
    RACERS = 2
};

static bool has_table(Context *ctx, const char *name) {
    return db_exists(ctx, "select where to_regclass($1) is not null", PARAMS(name));
}

static int start_migrating(Context *ctx) {
    int pid = process_fork(SIGKILL);
    if (pid == 0) {
        db_after_fork(ctx->db);
        _exit(db_migrate(ctx) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return pid;
}

static void those_that_start_at_once_take_turns(void **state) {
    Context *ctx = *state;
    Context *holder = database_other_context(ctx);
    db_begin(holder);
    assert_true(db_lock(holder, MIGRATION_LOCK));
    int racers[RACERS];
    for (int i = 0; i < RACERS; i++)
        racers[i] = start_migrating(ctx);
    int64_t deadline = clock_ticks_ms() + MINUTE_MS;
    while (db_int(ctx, "select count(*) from pg_locks where locktype = 'advisory' and not granted", NO_PARAMS) <
           RACERS) {
        assert_true(clock_ticks_ms() < deadline);
        clock_sleep(10);
    }
    assert_false(has_table(ctx, "migrations"));
    db_rollback(holder);
    for (int i = 0; i < RACERS; i++) {
        int status = -1;
        waitpid(racers[i], &status, 0);
        assert_int_equal(status, 0);
    }
    assert_true(has_table(ctx, "restores"));
}

static void one_that_fails_undoes_those_before_it(void **state) {
    Context *ctx = *state;
    db_run_script(ctx, "create table restores ()");
    assert_false(db_migrate(ctx));
    error_take(ctx);
    assert_true(has_table(ctx, "restores"));
    assert_false(has_table(ctx, "users"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        EMPTY_DATABASE_TEST(those_that_start_at_once_take_turns),
        EMPTY_DATABASE_TEST(one_that_fails_undoes_those_before_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
