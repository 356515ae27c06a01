// The database and the secrets that it needs, in one file.
#pragma once

#include "base/context.h"

// Also while the console runs. It never replaces a file, and refuses a secret key that does not fit the database.
bool backup_write(Context *ctx, const char *path);

typedef struct {
    Time taken_at;
    bool had_local_nodes;     // it was taken in the home that local nodes belong to
    const char *settings;     // where the backup's settings were put, if they differ from those in force; or NULL
    const char *replaced_key; // where another secret key was put aside; or NULL
} Restored;

// Checks the backup, then replaces the database and the secret key. It refuses while any Drover is connected, and a
// database that has been used unless `overwrite`. The caller goes on with migrations and `recovery_settle`.
bool backup_restore(Context *ctx, const char *path, bool overwrite, Restored *restored);
