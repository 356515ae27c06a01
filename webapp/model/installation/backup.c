#include "model/installation/backup.h"

#include <inttypes.h>
#include <string.h>

#include "base/files.h"
#include "base/installation.h"
#include "base/json.h"
#include "base/secret.h"
#include "base/settings.h"
#include "db/db.h"
#include "db/dump.h"
#include "model/access/audit.h"
#include "model/installation/backup_archive.h"
#include "model/installation/local_host.h"
#include "model/installation/secret_rotation.h"
#include "model/machines/console_key.h"

enum {
    FORMAT = 1,
    SMALL_FILE_LIMIT = 1024 * 1024,
    CLOCK_SKEW_MS = MINUTE_MS,
};

static bool check_source(Context *ctx, const char *path) {
    Bytes opened;
    if (!text_equal(path, "-") && file_exists(path))
        return fail(ctx, ERROR_CONFLICT, "%s exists, and a backup replaces no file. Choose another name.", path);
    if (!text_list_has(db_table_names(ctx), "migrations"))
        return fail(ctx, ERROR_CONFLICT, "The database is empty, so there is nothing to back up.");
    return console_key_public(ctx) ? console_key_private(ctx, &opened) : !failed(ctx);
}

static bool add_member(Context *ctx, const Archive *archive, const char *name, Bytes content) {
    return !failed(ctx) && file_write(ctx, archive_member(ctx, archive, name), content, 0600);
}

static bool add_small_members(Context *ctx, const Archive *archive) {
    Bytes key = {0};
    Bytes settings = bytes_of("");
    file_read(ctx, ctx->settings->secret_key, SMALL_FILE_LIMIT, &key);
    if (file_exists(ctx->settings->file))
        file_read(ctx, ctx->settings->file, SMALL_FILE_LIMIT, &settings);
    // An upgrade takes its backup before it migrates, so a newer table may be missing.
    bool has_local_nodes = !text_list_has(db_table_names(ctx), "local_host") || local_host_is_here(ctx);
    const json_t *manifest =
        JSON_MAKE(ctx->arena, "{s:i, s:s, s:o, s:b, s:o}", "format", FORMAT, "drover", DROVER_VERSION, "taken_at",
                  json_time(ctx->now), "local_nodes", has_local_nodes, "migrations",
                  json_texts(db_texts(ctx, "select name from migrations order by name", NO_PARAMS)));
    return add_member(ctx, archive, ARCHIVE_KEY, key) && add_member(ctx, archive, ARCHIVE_SETTINGS, settings) &&
           add_member(ctx, archive, ARCHIVE_MANIFEST, bytes_of(json_print(ctx->arena, manifest)));
}

bool backup_write(Context *ctx, const char *path) {
    Archive archive;
    if (archive_open(ctx, &archive) && keys_lock_for_backup(ctx) && check_source(ctx, path) &&
        add_small_members(ctx, &archive) && db_dump(ctx, archive_member(ctx, &archive, ARCHIVE_DUMP)) &&
        archive_pack(ctx, &archive, path))
        audit_record(ctx, 0, "backup.create", text_equal(path, "-") ? "standard output" : path, NULL);
    archive_close(ctx, &archive);
    return !failed(ctx);
}

static bool read_member(Context *ctx, const Archive *archive, const char *name, Bytes *content) {
    return file_read(ctx, archive_member(ctx, archive, name), SMALL_FILE_LIMIT, content);
}

static bool refuse_newer(Context *ctx, const json_t *manifest, const char *sign) {
    return fail(
        ctx, ERROR_CONFLICT,
        "The backup is from a newer Drover (%.20s): it has %s. Restore it with that version. Nothing was changed.",
        text_or(json_get_text(manifest, "drover"), "unknown"), sign);
}

static bool check_backup(Context *ctx, const Archive *archive, Restored *restored) {
    Bytes text;
    if (!read_member(ctx, archive, ARCHIVE_MANIFEST, &text))
        return false;
    const json_t *manifest = json_parse(ctx, text);
    error_take(ctx);
    int64_t format = json_get_int(manifest, "format");
    if (format > FORMAT)
        return refuse_newer(ctx, manifest, text_format(ctx->arena, "format %" PRId64, format));
    if (format < 1 || !clock_parse(text_or(json_get_text(manifest, "taken_at"), ""), &restored->taken_at))
        return fail(ctx, ERROR_INVALID, "The backup is damaged (its manifest cannot be read). Nothing was changed.");
    TextList shipped;
    if (!archive_unpack_rest(ctx, archive) || !folder_list(ctx, share_path(ctx, "sql"), &shipped))
        return false;
    TextList applied = json_get_texts(ctx->arena, manifest, "migrations");
    for (size_t i = 0; i < applied.count; i++)
        if (!text_list_has(shipped, applied.items[i]))
            return refuse_newer(ctx, manifest, text_format(ctx->arena, "migration %s", applied.items[i]));
    restored->had_local_nodes = json_get_bool(manifest, "local_nodes");
    // Settling a restore moves claims and ids ahead by the clock. A clock that is behind could hand out used numbers.
    return restored->taken_at <= ctx->now + CLOCK_SKEW_MS ||
           fail(ctx, ERROR_CONFLICT,
                "The backup was taken at %s, which by this host's clock is yet to come. Set the clock.",
                clock_iso(ctx->arena, restored->taken_at));
}

// What a first start creates does not count as use, since installing Drover starts it once.
static bool is_used(Context *ctx) {
    TextList tables = db_table_names(ctx);
    if (!text_list_has(tables, "migrations"))
        return tables.count > 0;
    return db_exists(ctx,
                     "select from users where password_hash is not null or name <> 'admin'"
                     " union all select from api_tokens union all select from clusters union all select from machines",
                     NO_PARAMS);
}

static bool check_target(Context *ctx, bool overwrite) {
    if (db_count_other_users(ctx))
        return fail(ctx, ERROR_CONFLICT, "Drover is using this database. Stop it on every host (%s), then restore.",
                    ctx->settings->installed ? "systemctl stop drover-web drover-runner" : "Ctrl-C ends `make run`");
    if (!overwrite && is_used(ctx))
        return fail(
            ctx, ERROR_CONFLICT,
            "This database has been used, and restoring would replace all of it. Back it up, then add --overwrite.");
    return !failed(ctx);
}

static bool differs(Context *ctx, const char *path, Bytes wanted, Bytes *present) {
    *present = (Bytes){0};
    return !file_exists(path) || !file_read(ctx, path, SMALL_FILE_LIMIT, present) || present->size != wanted.size ||
           memcmp(present->data, wanted.data, wanted.size) != 0;
}

static bool replace_database(Context *ctx, const Archive *archive, Time taken_at) {
    // The restore is noted in the transaction that loads it, so no console can start on this data without settling it.
    const char *mark = text_format(ctx->arena, "insert into public.restores (backup_taken_at) values ('%s')",
                                   clock_iso(ctx->arena, taken_at));
    if (db_replace_from_dump(ctx, archive_member(ctx, archive, ARCHIVE_DUMP), mark))
        return true;
    const char *cause = error_take(ctx).message;
    return fail(ctx, ERROR_EXTERNAL, "The backup could not be loaded, and the database is as it was. %s", cause);
}

// The key's folder is written to first, so that the database is not replaced where the key then cannot be.
static bool replace_database_and_key(Context *ctx, const Archive *archive, Restored *restored) {
    const char *path = ctx->settings->secret_key;
    Bytes key;
    Bytes present;
    if (!read_member(ctx, archive, ARCHIVE_KEY, &key))
        return false;
    if (!differs(ctx, path, key, &present))
        return replace_database(ctx, archive, restored->taken_at);
    if (present.size)
        restored->replaced_key = text_format(ctx->arena, "%s.replaced-%.8s", path, secret_digest(ctx->arena, present));
    return !failed(ctx) && file_write(ctx, text_or(restored->replaced_key, path), present.size ? present : key, 0600) &&
           replace_database(ctx, archive, restored->taken_at) && file_write(ctx, path, key, 0600);
}

// The backup's settings name the old host's database and address, so they are put aside for a person to merge.
static bool offer_settings(Context *ctx, const Archive *archive, Restored *restored) {
    Bytes settings;
    Bytes present;
    if (!read_member(ctx, archive, ARCHIVE_SETTINGS, &settings) || !settings.size ||
        !differs(ctx, ctx->settings->file, settings, &present))
        return !failed(ctx);
    restored->settings = home_path(ctx, "drover.conf.restored");
    return file_write(ctx, restored->settings, settings, 0600);
}

bool backup_restore(Context *ctx, const char *path, bool overwrite, Restored *restored) {
    Archive archive;
    *restored = (Restored){0};
    bool done = archive_open(ctx, &archive) && archive_unpack_manifest(ctx, &archive, path) &&
                check_backup(ctx, &archive, restored) && check_target(ctx, overwrite) &&
                offer_settings(ctx, &archive, restored) && replace_database_and_key(ctx, &archive, restored);
    archive_close(ctx, &archive);
    return done;
}
