#include "db/connection.h"

#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"

// A frozen or killed process must not keep its row locks, or nobody could take its work over.
static const char SESSION_SETUP[] = "set timezone = 'UTC'; set datestyle = 'ISO'; set jit = off;"
                                    "set client_connection_check_interval = '1s';"
                                    "set idle_in_transaction_session_timeout = '30s'";

Db *db_open(const char *connection_string, const char *name) {
    Arena *arena = arena_new();
    Db *db = ARENA_NEW(arena, Db);
    db->arena = arena;
    db->connection_string = text_copy(arena, text_or(connection_string, ""));
    db->name = text_copy(arena, name);
    return db;
}

void db_limit_statements(Db *db, int seconds) {
    db->statement_seconds = seconds;
}

static void disconnect(Db *db) {
    PQfinish(db->connection);
    arena_free(db->connection_arena);
    db->connection = NULL;
    db->connection_arena = NULL;
    memset(&db->statements, 0, sizeof db->statements);
}

void db_close(Db *db) {
    disconnect(db);
    arena_free(db->arena);
}

void db_after_fork(Db *db) {
    // PQfinish tells the server to end the session, which the parent still uses. So the message goes to /dev/null.
    int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (db_socket(db) >= 0)
        dup2(nowhere, db_socket(db));
    close(nowhere);
    disconnect(db);
    db->channels = (TextList){0};
    db->depth = 0;
    db->name = text_format(db->arena, "%s child", db->name);
}

int db_socket(const Db *db) {
    return db->connection ? PQsocket(db->connection) : -1;
}

static void ignore_notice(void *unused, const char *message) {
    (void)unused;
    (void)message;
}

static bool fail_unavailable(Context *ctx) {
    return fail(ctx, ERROR_UNAVAILABLE, "The database is not answering: %s",
                text_trim(ctx->arena, PQerrorMessage(ctx->db->connection)));
}

static bool run_setup(Context *ctx, const char *sql) {
    return connection_accept(ctx, PQexec(ctx->db->connection, sql), sql) != NULL;
}

static bool subscribe(Context *ctx, const char *channel) {
    return run_setup(ctx, text_format(ctx->arena, "listen %s", channel));
}

static bool connect_anew(Context *ctx) {
    Db *db = ctx->db;
    disconnect(db);
    // What comes before "dbname" is a default that the connection string may override.
    const char *const keys[] = {"connect_timeout",
                                "keepalives_idle",
                                "tcp_user_timeout",
                                "application_name",
                                "dbname",
                                "client_encoding",
                                NULL};
    const char *const values[] = {"3", "10", "15000", db->name, db->connection_string, "UTF8", NULL};
    db->connection = PQconnectdbParams(keys, values, true);
    db->connection_arena = arena_new();
    bool ready = PQstatus(db->connection) == CONNECTION_OK || fail_unavailable(ctx);
    PQsetNoticeProcessor(db->connection, ignore_notice, NULL);
    ready = ready && run_setup(ctx, SESSION_SETUP);
    if (ready && db->statement_seconds)
        ready = run_setup(ctx, text_format(ctx->arena, "set statement_timeout = '%ds'", db->statement_seconds));
    for (size_t i = 0; ready && i < db->channels.count; i++)
        ready = subscribe(ctx, db->channels.items[i]);
    if (!ready)
        disconnect(db);
    return ready;
}

// Finds a connection that the server closed while it lay idle, so that the first statement after a restart of Postgres
// does not fail. It takes two reads: one for the server's last message, and one for the end of the stream.
static bool is_alive(Db *db) {
    struct pollfd watch = {.fd = db_socket(db), .events = POLLIN};
    for (int reads = 0; reads < 2 && watch.fd >= 0 && poll(&watch, 1, 0) > 0; reads++)
        if (!PQconsumeInput(db->connection))
            return false;
    return PQstatus(db->connection) == CONNECTION_OK;
}

bool connection_ensure(Context *ctx) {
    if (failed_fatally(ctx))
        return false;
    if (ctx->db->depth > 0)
        return PQstatus(ctx->db->connection) == CONNECTION_OK || fail_unavailable(ctx);
    return is_alive(ctx->db) || connect_anew(ctx);
}

static void clear_result(void *result) {
    PQclear(result);
}

// Connection faults, deadlocks, a full disk, a shutdown: trying again later may work.
static bool is_passing_fault(const char *state) {
    static const char *const CLASSES[] = {"08", "25", "40", "53", "57", "58"};
    for (size_t i = 0; i < COUNT_OF(CLASSES); i++)
        if (text_starts_with(state, CLASSES[i]))
            return true;
    return false;
}

PGresult *connection_accept(Context *ctx, PGresult *result, const char *sql) {
    arena_defer(ctx->arena, clear_result, result);
    ExecStatusType status = PQresultStatus(result);
    if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK)
        return result;
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *message = text_or(PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY), "no message");
    if (!state || PQstatus(ctx->db->connection) != CONNECTION_OK) {
        fail_unavailable(ctx);
    } else if (is_passing_fault(state)) {
        fail(ctx, ERROR_UNAVAILABLE, "The database cannot do this just now: %s", message);
    } else {
        log_error("SQL error %s: %s, in: %.300s", state, message, sql);
        fail(ctx, ERROR_INTERNAL, "The database refused a statement: %s", message);
    }
    return NULL;
}

bool db_listen(Context *ctx, const char *channel) {
    Db *db = ctx->db;
    if (!text_list_has(db->channels, channel))
        text_list_add(db->arena, &db->channels, text_copy(db->arena, channel));
    return connection_ensure(ctx) && subscribe(ctx, channel);
}

TextList db_notifications(Context *ctx) {
    TextList notifications = {0};
    if (!connection_ensure(ctx))
        return notifications;
    for (PGnotify *notify; (notify = PQnotifies(ctx->db->connection)); PQfreemem(notify))
        text_list_format(ctx->arena, &notifications, "%s %s", notify->relname, notify->extra);
    return notifications;
}
