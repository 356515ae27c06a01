// The whole database to and from a file, through pg_dump, pg_restore and psql. The database's owner may do both.
#pragma once

#include "base/context.h"

// One consistent moment, also while the console runs. Unlogged tables come without their rows, as after a crash.
bool db_dump(Context *ctx, const char *path);

// Puts the dump in place of everything in the schema `public` and then runs `last_sql`, all or nothing, under the
// migrations' lock. It leaves a larger file, `path` with ".sql" added.
bool db_replace_from_dump(Context *ctx, const char *path, const char *last_sql);

// The names of the database's tables. None where Drover has never started.
TextList db_table_names(Context *ctx);

// Connections of other Drover processes.
int64_t db_count_other_users(Context *ctx);
