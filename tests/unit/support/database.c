#include "support/database.h"

#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/settings.h"
#include "db/db.h"
#include "db/migrate.h"
#include "model/installation/setup.h"

static void close_database(void *db) {
    db_close(db);
}

static void free_context(void *ctx) {
    context_free(ctx);
}

static Db *connect_to(Context *ctx, const char *connection_string) {
    Db *db = db_open(connection_string, "unit test");
    arena_defer(ctx->arena, close_database, db);
    return db;
}

int database_set_up_empty(void **state) {
    const char *server = getenv("DROVER_TEST_DATABASE");
    if (!server) {
        print_error("DROVER_TEST_DATABASE is not set: run this file with `make test SUITE=FILE`.\n");
        return -1;
    }
    setenv("DROVER_DATABASE", server, 1);
    scratch_set_up(state);
    Context *ctx = *state;
    ctx->db = connect_to(ctx, server);
    // Quicker than a new database. A failed test may have left a connection that holds locks.
    db_run_script(ctx, "select pg_terminate_backend(pid) from pg_stat_activity"
                       " where datname = current_database() and pid <> pg_backend_pid();"
                       "set local client_min_messages = warning; drop schema public cascade; create schema public");
    assert_not_failed(ctx);
    return 0;
}

int database_set_up(void **state) {
    if (database_set_up_empty(state) != 0)
        return -1;
    Context *ctx = *state;
    if (db_migrate(ctx))
        setup_first_start(ctx);
    assert_not_failed(ctx);
    return 0;
}

void database_migrate_until(Context *ctx, const char *first_left_out) {
    TextList names;
    assert_true(folder_list(ctx, share_path(ctx, "sql"), &names));
    db_run_script(ctx, "create table migrations (name text primary key, applied_at timestamptz default now())");
    for (size_t i = 0; i < names.count && strcmp(names.items[i], first_left_out) < 0; i++) {
        Bytes sql;
        assert_true(file_read(ctx, share_path(ctx, text_format(ctx->arena, "sql/%s", names.items[i])), 1 << 20, &sql));
        db_run_script(ctx, sql.data);
        db_run(ctx, "insert into migrations (name) values ($1)", PARAMS(names.items[i]));
    }
    assert_not_failed(ctx);
}

Context *database_other_context(Context *ctx) {
    Context *other = context_new(ctx->settings, connect_to(ctx, ctx->settings->database));
    arena_defer(ctx->arena, free_context, other);
    return other;
}
