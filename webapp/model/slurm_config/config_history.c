#include "model/slurm_config/config_history.h"

#include <inttypes.h>

#include "base/secret.h"
#include "db/db.h"
#include "model/kit/sealed.h"

#define OF_CLUSTER "select * from slurm_versions where cluster_id = $1"
#define PENDING " where cluster_id = $1 and state = 'pending'"

static ConfigVersion version_from(Context *ctx, Row row) {
    return (ConfigVersion){.number = row_int(row, "number"),
                           .base = row_int(row, "base"),
                           .summary = row_text(row, "summary"),
                           .author = row_text(row, "author"),
                           .state = row_text(row, "state"),
                           .touched = row_bool(row, "touched"),
                           .note = sealed_to_text(ctx, row_text(row, "sealed_note")),
                           .created_at = row_time(row, "created_at"),
                           .applied_at = row_time(row, "applied_at")};
}

static const ConfigVersion *load(Context *ctx, const char *sql, DbParams params) {
    Row row;
    if (!db_find(ctx, sql, params, &row))
        return NULL;
    ConfigVersion *version = ARENA_NEW(ctx->arena, ConfigVersion);
    *version = version_from(ctx, row);
    Bytes texts = bytes_of("{}");
    if (!row_is_null(row, "sealed_texts") && !secret_open(ctx, row_text(row, "sealed_texts"), &texts))
        return NULL;
    json_t *content = json_parse(ctx, texts);
    json_object_set(content, "partitions", json_parse(ctx, bytes_of(row_text(row, "partitions"))));
    version->config = slurm_config_from_json(ctx->arena, content);
    return version;
}

static const ConfigVersion *empty_version(Arena *arena) {
    ConfigVersion *version = ARENA_NEW(arena, ConfigVersion);
    *version =
        (ConfigVersion){.config = slurm_config_from_json(arena, NULL), .summary = "Not configured", .state = "applied"};
    return version;
}

const ConfigVersion *config_history_current(Context *ctx, Id cluster_id) {
    const ConfigVersion *version =
        load(ctx, OF_CLUSTER " and state = 'applied' order by applied_at desc limit 1", PARAMS(DB_INT(cluster_id)));
    return version ? version : empty_version(ctx->arena);
}

const ConfigVersion *config_history_pending(Context *ctx, Id cluster_id) {
    return load(ctx, OF_CLUSTER " and state = 'pending'", PARAMS(DB_INT(cluster_id)));
}

const ConfigVersion *config_history_find(Context *ctx, Id cluster_id, int64_t number) {
    if (number == 0)
        return empty_version(ctx->arena);
    const ConfigVersion *version =
        load(ctx, OF_CLUSTER " and number = $2::bigint", PARAMS(DB_INT(cluster_id), DB_INT(number)));
    if (!version)
        fail(ctx, ERROR_NOT_FOUND, "There is no such version of the Slurm configuration");
    return version;
}

const ConfigVersion *config_history_named(Context *ctx, Id cluster_id, const char *number) {
    int64_t value;
    return config_history_find(ctx, cluster_id, text_to_int(number, 0, INT32_MAX, &value) ? value : -1);
}

ConfigVersionList config_history_list(Context *ctx, Id cluster_id, const Listing *listing, int64_t *total) {
    ConfigVersionList versions = {0};
    Rows rows = listing_query_counted(
        ctx, listing, "select count(*) from slurm_versions where cluster_id = $1",
        "select number, base, summary, author, state, touched, sealed_note, created_at, applied_at"
        " from slurm_versions where cluster_id = $1 order by number desc",
        PARAMS(DB_INT(cluster_id)), total);
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &versions) = version_from(ctx, row);
    return versions;
}

ConfigDiffList config_history_diff(Context *ctx, Id cluster_id, const ConfigVersion *version) {
    const ConfigVersion *base = config_history_find(ctx, cluster_id, version->base);
    return base ? slurm_config_diff(ctx->arena, &base->config, &version->config) : (ConfigDiffList){0};
}

static const char *seal_texts(Context *ctx, const SlurmConfig *config) {
    json_t *content = json_keep(ctx->arena, slurm_config_to_json(config));
    json_object_del(content, "partitions");
    return secret_seal(ctx, bytes_of(json_print(ctx->arena, content)));
}

static const char *print_partitions(Arena *arena, const SlurmConfig *config) {
    return json_print(arena, json_object_get(json_keep(arena, slurm_config_to_json(config)), "partitions"));
}

static int64_t store(Context *ctx, Id cluster_id, const SlurmConfig *config, const char *summary, const char *state) {
    int64_t base = config_history_current(ctx, cluster_id)->number;
    return db_int(
        ctx,
        "insert into slurm_versions (cluster_id, number, base, sealed_texts, summary, author, state,"
        " created_at, applied_at, partitions) select $1, coalesce(max(number), 0) + 1, $2, $3, $4, $5, $6::text, $7,"
        " case when $6 = 'applied' then clock_timestamp() end, $8"
        " from slurm_versions where cluster_id = $1 returning number",
        PARAMS(DB_INT(cluster_id), DB_INT(base), seal_texts(ctx, config), summary, ctx->actor.name, state,
               DB_TIME(ctx->now), print_partitions(ctx->arena, config)));
}

int64_t config_history_propose(Context *ctx, Id cluster_id, const SlurmConfig *config, const char *summary) {
    return store(ctx, cluster_id, config, summary, "pending");
}

int64_t config_history_impose(Context *ctx, Id cluster_id, const SlurmConfig *config, const char *summary) {
    return store(ctx, cluster_id, config, summary, "applied");
}

bool config_history_reopen(Context *ctx, Id cluster_id, int64_t number) {
    const ConfigVersion *pending = config_history_pending(ctx, cluster_id);
    if (pending && pending->number == number)
        return true;
    int64_t current = config_history_current(ctx, cluster_id)->number;
    if (!pending && db_change(ctx,
                              "update slurm_versions set state = 'pending', touched = false, sealed_note = null"
                              " where cluster_id = $1 and number = $2 and base = $3 and state <> 'applied'",
                              PARAMS(DB_INT(cluster_id), DB_INT(number), DB_INT(current))))
        return true;
    return fail(ctx, ERROR_CONFLICT,
                "The configuration has changed since version %" PRId64 " was written. Restore it from the history",
                number);
}

bool config_history_touch(Context *ctx, Id cluster_id) {
    return db_run(ctx, "update slurm_versions set touched = true" PENDING, PARAMS(DB_INT(cluster_id)));
}

bool config_history_note(Context *ctx, Id cluster_id, const char *note) {
    return db_run(ctx, "update slurm_versions set sealed_note = $2" PENDING,
                  PARAMS(DB_INT(cluster_id), sealed_from_text(ctx, note)));
}

bool config_history_amend_partitions(Context *ctx, Id cluster_id, const SlurmConfig *config) {
    return db_run(ctx, "update slurm_versions set partitions = $2" PENDING,
                  PARAMS(DB_INT(cluster_id), print_partitions(ctx->arena, config)));
}

bool config_history_accept(Context *ctx, Id cluster_id) {
    return db_run(ctx, "update slurm_versions set state = 'applied', applied_at = clock_timestamp()" PENDING,
                  PARAMS(DB_INT(cluster_id)));
}

bool config_history_abandon(Context *ctx, Id cluster_id, const char *error) {
    return db_run(ctx,
                  "update slurm_versions set sealed_note = $2::text, state = case when $2 is null then 'cancelled'"
                  " when touched then 'rolled back' else 'refused' end" PENDING,
                  PARAMS(DB_INT(cluster_id), sealed_from_text(ctx, error)));
}

bool config_history_forget(Context *ctx, Id cluster_id) {
    return db_run(ctx, "delete from slurm_versions where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
}
