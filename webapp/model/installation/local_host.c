#include "model/installation/local_host.h"

#include <limits.h>
#include <unistd.h>

#include "base/files.h"
#include "base/secret.h"
#include "base/settings.h"
#include "db/db.h"

// A home is known by the random id in this file. The host's name will not do: a container gets a new one at each start.
#define ID_FILE "host-id"

enum {
    ID_LIMIT = 200
};

static const char *own_id(Context *ctx) {
    const char *path = home_path(ctx, ID_FILE);
    Bytes id;
    return file_exists(path) && file_read(ctx, path, ID_LIMIT, &id) ? text_trim(ctx->arena, id.data) : "";
}

static bool record(Context *ctx, bool displaces) {
    char name[HOST_NAME_MAX + 1] = "";
    gethostname(name, HOST_NAME_MAX);
    return folder_make(ctx, ctx->settings->home, 0700) &&
           file_write_once(ctx, home_path(ctx, ID_FILE), bytes_of(secret_token(ctx->arena)), 0600) &&
           db_run(ctx,
                  "insert into local_host as old (id, name, home) values ($1, $2, $3)"
                  " on conflict (only_row) do update set id = $1, name = $2, home = $3 where old.id = $1 or $4",
                  PARAMS(own_id(ctx), name, ctx->settings->home, DB_BOOL(displaces)));
}

bool local_host_offer(Context *ctx) {
    return record(ctx, false);
}

bool local_host_take(Context *ctx) {
    return record(ctx, true);
}

bool local_host_find(Context *ctx, LocalHost *host) {
    Row row;
    if (!db_find(ctx, "select name, home from local_host", NO_PARAMS, &row))
        return false;
    *host = (LocalHost){row_text(row, "name"), row_text(row, "home")};
    return true;
}

bool local_host_is_here(Context *ctx) {
    return !db_exists(ctx, "select from local_host where id <> $1", PARAMS(own_id(ctx))) && !failed(ctx);
}
