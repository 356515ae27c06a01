#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "db/connection.h"

enum {
    STATEMENT_LIMIT = 1000
};

const char *db_int_into(char text[DB_INT_SIZE], int64_t value) {
    snprintf(text, DB_INT_SIZE, "%" PRId64, value);
    return text;
}

const char *db_id_into(char text[DB_INT_SIZE], Id id) {
    return id ? db_int_into(text, id) : NULL;
}

static void add_escaped(Buffer *out, const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text))
            buffer_add_char(out, '\\');
        buffer_add_char(out, *text);
    }
}

const char *db_array(Arena *arena, TextList values) {
    Buffer array = {.arena = arena};
    buffer_add_char(&array, '{');
    for (size_t i = 0; i < values.count; i++) {
        buffer_add(&array, i ? "," : "");
        buffer_add(&array, values.items[i] ? "\"" : "NULL");
        add_escaped(&array, text_or(values.items[i], ""), "\\\"");
        buffer_add(&array, values.items[i] ? "\"" : "");
    }
    buffer_add_char(&array, '}');
    return buffer_text(&array);
}

const char *db_containing(Arena *arena, const char *text) {
    Buffer pattern = {.arena = arena};
    buffer_add_char(&pattern, '%');
    add_escaped(&pattern, text_or(text, ""), "\\%_");
    buffer_add_char(&pattern, '%');
    return buffer_text(&pattern);
}

// Gives the name under which this connection has prepared the statement. Past STATEMENT_LIMIT, new statements use the
// unnamed one, so SQL that is put together at run time cannot grow the cache without end.
static const char *prepare(Context *ctx, const char *sql) {
    Db *db = ctx->db;
    size_t length = strlen(sql);
    FOR_EACH (statement, db->statements)
        if (statement->length == length && memcmp(statement->sql, sql, length) == 0)
            return statement->name;
    bool keep = db->statements.count < STATEMENT_LIMIT;
    const char *name = keep ? text_format(ctx->arena, "s%zu", db->statements.count) : "";
    if (!connection_accept(ctx, PQprepare(db->connection, name, sql, 0, NULL), sql))
        return NULL;
    Arena *lasting = db->connection_arena;
    if (keep)
        *LIST_PUSH(lasting, &db->statements) = (Statement){text_copy(lasting, sql), length, text_copy(lasting, name)};
    return name;
}

static PGresult *execute(Context *ctx, const char *sql, DbParams params) {
    const char *name = connection_ensure(ctx) ? prepare(ctx, sql) : NULL;
    if (!name)
        return NULL;
    PGresult *result = PQexecPrepared(ctx->db->connection, name, (int)params.count, params.values, NULL, NULL, 0);
    return connection_accept(ctx, result, sql);
}

bool db_run_script(Context *ctx, const char *sql) {
    return connection_ensure(ctx) && connection_accept(ctx, PQexec(ctx->db->connection, sql), sql);
}

void db_set_fence(Db *db, const char *sql, Id id, int64_t fence) {
    db->fence_sql = sql;
    db->fence_id = id;
    db->fence = fence;
}

void db_begin(Context *ctx) {
    Db *db = ctx->db;
    if (db->depth > 0) {
        db->depth++;
        return;
    }
    db->doomed = !db_run_script(ctx, "begin");
    db->depth = 1;
    if (db->fence_sql && !PQntuples(execute(ctx, db->fence_sql, PARAMS(DB_INT(db->fence_id), DB_INT(db->fence)))))
        fail(ctx, ERROR_UNAVAILABLE, "This work was overridden, or has passed to another runner");
}

static void leave_without_commit(Db *db) {
    if (--db->depth == 0 && PQstatus(db->connection) == CONNECTION_OK)
        PQclear(PQexec(db->connection, "rollback"));
}

void db_rollback(Context *ctx) {
    ctx->db->doomed = true;
    leave_without_commit(ctx->db);
}

void db_begin_reading(Context *ctx) {
    if (ctx->db->depth == 0)
        db_run_script(ctx, "begin isolation level repeatable read, read only");
    ctx->db->depth++;
}

void db_end_reading(Context *ctx) {
    leave_without_commit(ctx->db);
}

bool db_end(Context *ctx) {
    Db *db = ctx->db;
    if (failed(ctx) || db->doomed || PQtransactionStatus(db->connection) != PQTRANS_INTRANS) {
        db_rollback(ctx);
        return failed(ctx) ? false : fail(ctx, ERROR_UNAVAILABLE, "The transaction was rolled back");
    }
    bool done = db->depth > 1 || db_run_script(ctx, "commit");
    db->depth--;
    return done;
}

// The fence is checked when a transaction begins, so a fenced process's lone write is wrapped in one. An earlier
// failure that is not fatal is set aside meanwhile, or `db_end` would roll back a write that should be stored.
static PGresult *run(Context *ctx, const char *sql, DbParams params) {
    if (!ctx->db->fence_sql || ctx->db->depth > 0 || text_starts_with(sql, "select") || failed_fatally(ctx))
        return execute(ctx, sql, params);
    Error earlier = error_take(ctx);
    db_begin(ctx);
    PGresult *result = execute(ctx, sql, params);
    if (!db_end(ctx))
        return NULL;
    ctx->error = earlier;
    return result;
}

Rows db_query(Context *ctx, const char *sql, DbParams params) {
    const PGresult *result = run(ctx, sql, params);
    return (Rows){.result = result, .arena = ctx->arena, .count = (size_t)PQntuples(result)};
}

bool db_find(Context *ctx, const char *sql, DbParams params, Row *row) {
    Rows rows = db_query(ctx, sql, params);
    *row = rows_at(rows, 0);
    return rows.count > 0;
}

bool db_exists(Context *ctx, const char *sql, DbParams params) {
    return db_query(ctx, sql, params).count > 0;
}

int64_t db_int(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    return rows.count ? strtoll(PQgetvalue(rows.result, 0, 0), NULL, 10) : 0;
}

TextList db_texts(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    TextList texts = {0};
    for (size_t i = 0; i < rows.count; i++)
        text_list_add(ctx->arena, &texts, PQgetvalue(rows.result, (int)i, 0));
    return texts;
}

bool db_run(Context *ctx, const char *sql, DbParams params) {
    return run(ctx, sql, params) != NULL;
}

int64_t db_change(Context *ctx, const char *sql, DbParams params) {
    PGresult *result = run(ctx, sql, params);
    return result ? strtoll(PQcmdTuples(result), NULL, 10) : 0;
}

bool db_ping(Context *ctx) {
    return db_run(ctx, "select", NO_PARAMS);
}

bool db_lock(Context *ctx, const char *name) {
    return db_run(ctx, "select pg_advisory_xact_lock(hashtextextended($1, 0))", PARAMS(name));
}

bool db_notify(Context *ctx, const char *channel, const char *payload) {
    return db_run(ctx, "select pg_notify($1, $2)", PARAMS(channel, payload));
}
