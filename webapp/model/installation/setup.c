#include "model/installation/setup.h"

#include "base/files.h"
#include "base/secret.h"
#include "base/settings.h"
#include "model/access/project.h"
#include "model/billing/credit.h"
#include "model/catalog/shipped.h"
#include "model/installation/unsealed.h"
#include "model/machines/console_key.h"
#include "model/volumes/volume_health.h"

// A new key would not open what the lost one sealed, and would hide the loss until a cluster needs its secrets.
// A further host with a key of its own would seal secrets that the others cannot open.
static bool ensure_secret_key(Context *ctx) {
    Bytes opened;
    bool has_console_key = console_key_public(ctx) != NULL;
    if (!file_exists(ctx->settings->secret_key) &&
        (has_console_key ||
         db_exists(ctx, "select from clusters where sealed_munge_key is not null limit 1", NO_PARAMS)))
        return fail(ctx, ERROR_EXTERNAL, "%s is missing, and this database holds secrets sealed with it. Put it back.",
                    ctx->settings->secret_key);
    return !failed(ctx) && folder_make(ctx, ctx->settings->home, 0700) && secret_make_key(ctx) &&
           (!has_console_key || console_key_private(ctx, &opened));
}

static void add_first_data(Context *ctx) {
    if (!shipped_load_all(ctx))
        return;
    db_run(ctx, "insert into users (name, is_operator) values ('admin', true)", NO_PARAMS);
    Id project_id = project_create(ctx, "default");
    credit_grant_first(ctx, project_id);
    db_run(ctx,
           "with made as (insert into volumes (site_id, name, kind)"
           "  select id, 'shared', 'sfs' from sites where name = 'local' returning id)"
           " insert into volume_grants (project_id, volume_id) select $1, id from made",
           PARAMS(DB_INT(project_id)));
    // Not left to the runner, so that the very first create can choose it.
    const Volume *shared = volume_find(ctx, 0, "shared");
    if (shared) {
        VolumeHealth health = volume_inspect_folder(ctx, shared);
        volume_record_health(ctx, shared, &health);
    }
}

bool setup_first_start(Context *ctx) {
    db_begin(ctx);
    db_lock(ctx, "first start");
    if (ensure_secret_key(ctx) && unsealed_columns_seal(ctx)) {
        if (db_exists(ctx, "select from users limit 1", NO_PARAMS))
            shipped_add_new_images(ctx);
        else
            add_first_data(ctx);
    }
    return db_end(ctx);
}

bool setup_sweep_expired(Context *ctx) {
    const char *now = DB_TIME(ctx->now);
    const char *yesterday = DB_TIME(ctx->now - DAY_MS);
    db_run(ctx, "delete from sessions where expires_at < $1", PARAMS(now));
    db_run(ctx, "delete from password_links where expires_at < $1", PARAMS(now));
    db_run(ctx, "delete from sign_in_failures where at < $1", PARAMS(yesterday));
    return db_run(ctx, "delete from submissions where created_at < $1", PARAMS(yesterday));
}
