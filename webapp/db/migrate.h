// Numbered, forward-only migrations: the files sql/NNN_name.sql.
#pragma once

#include "base/context.h"

#define MIGRATION_LOCK "migrations"

// Applies those that the database lacks, all or none, under a lock. Refuses a database that has one this build lacks.
bool db_migrate(Context *ctx);
