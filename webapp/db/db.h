// Postgres through libpq. Values travel only as parameters, and each statement is prepared once a connection.
//
// A failed statement fails the context fatally. Later ones are skipped and give no rows, and the transaction cannot
// commit, so a run of statements needs one check at its end. Whoever acts on "no rows" checks `failed` first.
#pragma once

#include "base/context.h"

typedef struct Db Db;

typedef struct {
    const char *const *values; // NULL is SQL's null
    size_t count;
} DbParams;

// db_query(ctx, "select ... where id = $1 and name = $2", PARAMS(DB_INT(id), name))
#define PARAMS(...) ((DbParams){(const char *const[]){__VA_ARGS__}, COUNT_OF(((const char *const[]){__VA_ARGS__}))})
#define NO_PARAMS ((DbParams){0})
#define DB_INT(value) db_int_into((char[DB_INT_SIZE]){0}, (value))
#define DB_ID(id) db_id_into((char[DB_INT_SIZE]){0}, (id))              // 0 is null
#define DB_TIME(time) clock_iso_into((char[CLOCK_ISO_SIZE]){0}, (time)) // 0 is null
#define DB_BOOL(value) ((value) ? "t" : "f")

enum {
    DB_INT_SIZE = 24
};
const char *db_int_into(char text[DB_INT_SIZE], int64_t value);
const char *db_id_into(char text[DB_INT_SIZE], Id id);

// An array parameter, for `= any($1)` and `unnest($1::text[])`.
const char *db_array(Arena *arena, TextList values);

// A pattern for `ilike` that finds the text anywhere, with its own % and _ taken literally.
const char *db_containing(Arena *arena, const char *text);

// Rows live as long as the context's arena.
typedef struct {
    const struct pg_result *result;
    Arena *arena;
    size_t count;
} Rows;

typedef struct {
    const struct pg_result *result;
    Arena *arena;
    int index;
} Row;

// Connects at first use, and again after the connection is lost. `name` shows in pg_stat_activity.
Db *db_open(const char *connection_string, const char *name);
void db_close(Db *db);

// Before first use. A statement that takes longer fails with ERROR_UNAVAILABLE.
void db_limit_statements(Db *db, int seconds);

bool db_ping(Context *ctx);

// In a forked child: lets go of the parent's connection without ending it. The next use connects anew,
// with " child" after the name.
void db_after_fork(Db *db);

// `sql` is a constant, or is put together from constants alone.
Rows db_query(Context *ctx, const char *sql, DbParams params);

// True where the query gave a row. False for none, and on failure.
bool db_find(Context *ctx, const char *sql, DbParams params, Row *row);
bool db_exists(Context *ctx, const char *sql, DbParams params);

// The first column of the first row; 0 where there is none.
int64_t db_int(Context *ctx, const char *sql, DbParams params);

// The first column of every row.
TextList db_texts(Context *ctx, const char *sql, DbParams params);

// False on failure.
bool db_run(Context *ctx, const char *sql, DbParams params);

// The number of rows changed; 0 on failure.
int64_t db_change(Context *ctx, const char *sql, DbParams params);

// Several statements at once, without parameters.
bool db_run_script(Context *ctx, const char *sql);

// Transactions nest, and only the outermost `db_end` counts: it commits unless the context has failed in any way,
// and tells whether all went well. Every `db_begin` needs its `db_end` or `db_rollback`, whatever happened between.
void db_begin(Context *ctx);
bool db_end(Context *ctx);
void db_rollback(Context *ctx);

// The queries between these two see the database as of one moment, and cannot write. Inside a transaction they are
// simply part of it.
void db_begin_reading(Context *ctx);
void db_end_reading(Context *ctx);

// Holds a named lock until the transaction ends.
bool db_lock(Context *ctx, const char *name);

// Fences off a stale runner. From now on every transaction, and every lone statement that is not a plain `select`,
// first runs `sql` with the two numbers as $1 and $2; if that gives no row, it fails with ERROR_UNAVAILABLE.
// `sql` should lock its row `for share`, so that the claim cannot pass to another before the commit. NULL ends it.
void db_set_fence(Db *db, const char *sql, Id id, int64_t fence);

// Subscribes to NOTIFY, also on later connections. `channel` is a constant.
bool db_listen(Context *ctx, const char *channel);
bool db_notify(Context *ctx, const char *channel, const char *payload);

// The descriptor to poll for notifications, or -1 while there is no connection.
int db_socket(const Db *db);

// Notifications that have arrived, each as "channel payload". Call it before every poll: queries collect them too.
TextList db_notifications(Context *ctx);

#define FOR_EACH_ROW(row, rows)                                                                                        \
    for (Row row = {(rows).result, (rows).arena, 0}; (size_t)(row).index < (rows).count; (row).index++)

// Columns are read by name; one that the query lacks is a bug, and aborts. Null gives NULL, 0, false or no items.
Row rows_at(Rows rows, size_t index);
bool row_is_null(Row row, const char *column);
const char *row_text(Row row, const char *column);
int64_t row_int(Row row, const char *column);
int64_t row_int_or(Row row, const char *column, int64_t if_null);
double row_real(Row row, const char *column);
bool row_bool(Row row, const char *column);
Time row_time(Row row, const char *column);
TextList row_texts(Row row, const char *column);
