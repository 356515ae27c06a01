#include "db/migrate.h"

#include "base/files.h"
#include "base/log.h"
#include "base/settings.h"
#include "db/db.h"

enum {
    MIGRATION_LIMIT = 1024 * 1024
};

static bool apply(Context *ctx, const char *name) {
    Bytes sql;
    if (!file_read(ctx, share_path(ctx, text_format(ctx->arena, "sql/%s", name)), MIGRATION_LIMIT, &sql))
        return false;
    if (db_run_script(ctx, sql.data))
        return db_run(ctx, "insert into migrations (name) values ($1)", PARAMS(name));
    log_error("migration %s failed; the database is as it was", name);
    return false;
}

bool db_migrate(Context *ctx) {
    TextList shipped;
    if (!folder_list(ctx, share_path(ctx, "sql"), &shipped))
        return false;
    db_begin(ctx);
    db_lock(ctx, MIGRATION_LOCK);
    db_run_script(ctx, "create table if not exists migrations"
                       " (name text primary key, applied_at timestamptz not null default now())");
    TextList applied = db_texts(ctx, "select name from migrations", NO_PARAMS);
    for (size_t i = 0; i < applied.count; i++)
        if (!text_list_has(shipped, applied.items[i]))
            fail(ctx, ERROR_CONFLICT, "The database is from a newer Drover: it has migration %s. Run that version.",
                 applied.items[i]);
    for (size_t i = 0; i < shipped.count && !failed(ctx); i++)
        if (text_ends_with(shipped.items[i], ".sql") && !text_list_has(applied, shipped.items[i]))
            apply(ctx, shipped.items[i]);
    return db_end(ctx);
}
