#include "db/dump.h"

#include <string.h>

#include "base/process.h"
#include "db/connection.h"
#include "db/migrate.h"

static const char CLEAR[] = "select pg_advisory_xact_lock(hashtextextended('" MIGRATION_LOCK "', 0));"
                            " drop schema if exists public cascade; create schema public";

static void add_quoted(Buffer *target, const char *name, const char *value) {
    buffer_format(target, "%s='", name);
    for (; *value; value++)
        buffer_format(target, "%s%c", strchr("'\\", *value) ? "\\" : "", *value);
    buffer_add(target, "' ");
}

// Every user of the host can read a command line, so a password goes through the environment.
static const char *connection_option(Context *ctx, Process *process) {
    PQconninfoOption *options = PQconninfoParse(ctx->db->connection_string, NULL);
    Buffer option = {.arena = ctx->arena};
    buffer_add(&option, "--dbname=");
    if (!options) // a bare name
        buffer_add(&option, ctx->db->connection_string);
    for (const PQconninfoOption *at = options; at && at->keyword; at++) {
        if (at->val && text_equal(at->keyword, "password"))
            text_list_format(ctx->arena, &process->environment, "PGPASSWORD=%s", at->val);
        else if (at->val)
            add_quoted(&option, at->keyword, at->val);
    }
    PQconninfoFree(options);
    text_list_add(ctx->arena, &process->environment, "PGAPPNAME=drover-backup");
    return buffer_text(&option);
}

bool db_dump(Context *ctx, const char *path) {
    Process dump = {.timeout_ms = DAY_MS};
    const char *connection = connection_option(ctx, &dump);
    dump.arguments = ARGUMENTS("pg_dump", connection, "--no-password", "--format=custom", "--no-unlogged-table-data",
                               "--no-sync", "--file", path);
    return process_run(ctx, &dump);
}

// The SQL goes through a file. If it were piped and pg_restore died, psql would commit the half that it had read.
bool db_replace_from_dump(Context *ctx, const char *path, const char *last_sql) {
    const char *script = text_format(ctx->arena, "%s.sql", path);
    Process unpack = {.arguments = ARGUMENTS("pg_restore", "--no-owner", "--no-privileges", "--no-comments",
                                             "--no-tablespaces", "--file", script, path),
                      .timeout_ms = DAY_MS};
    Process load = {.timeout_ms = DAY_MS};
    const char *connection = connection_option(ctx, &load);
    text_list_add(ctx->arena, &load.environment, "PGOPTIONS=-c client_min_messages=error");
    load.arguments = ARGUMENTS("psql", connection, "--no-password", "--no-psqlrc", "--quiet", "--single-transaction",
                               "--set=ON_ERROR_STOP=1", "--command", CLEAR, "--file", script, "--command", last_sql);
    return process_run(ctx, &unpack) && process_run(ctx, &load);
}

TextList db_table_names(Context *ctx) {
    return db_texts(ctx, "select tablename from pg_tables where schemaname = 'public'", NO_PARAMS);
}

int64_t db_count_other_users(Context *ctx) {
    return db_int(ctx,
                  "select count(*) from pg_stat_activity where datname = current_database()"
                  " and pid <> pg_backend_pid() and starts_with(application_name, 'drover')",
                  NO_PARAMS);
}
