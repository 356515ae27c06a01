// The inside of a Db, shared by the files of this folder.
#pragma once

#include <libpq-fe.h>

#include "db/db.h"

typedef struct {
    const char *sql;
    size_t length;
    const char *name;
} Statement;

struct Db {
    Arena *arena;
    const char *connection_string;
    const char *name;
    TextList channels;
    int statement_seconds; // 0 for no limit

    PGconn *connection;
    Arena *connection_arena;
    LIST_OF(Statement) statements;

    int depth;   // of nested transactions
    bool doomed; // an inner one was rolled back

    const char *fence_sql;
    Id fence_id;
    int64_t fence;
};

// Makes sure of a live connection. Inside a transaction a lost one is not replaced.
bool connection_ensure(Context *ctx);

// Takes the result over. NULL, with the context failed, unless it tells of success.
PGresult *connection_accept(Context *ctx, PGresult *result, const char *sql);
