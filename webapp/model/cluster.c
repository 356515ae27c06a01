#include "model/cluster.h"

#include <string.h>

#include "db/db.h"

#define CLUSTER_COLUMNS                                                                                                \
    "c.id, c.project_id, c.name, c.status, c.workers, c.plan_id, p.name as plan, p.simulated, c.image_id,"             \
    " i.name as image, u.name as created_by, c.created_at, c.terminated_at, c.ssh_host, c.ssh_port,"                   \
    " c.host_key_fingerprint, c.found_slurm, c.found_driver, c.found_cuda, c.found_nccl,"                              \
    " (select r.name from private_clusters r where r.id = c.private_cluster_id"                                        \
    "  and (not r.released or c.terminated_at <= r.ends_at)) as private_cluster"

// Left joins, which Postgres drops from a query that uses nothing of them.
#define CLUSTER_TABLES                                                                                                 \
    " from clusters c left join plans p on p.id = c.plan_id left join images i on i.id = c.image_id"                   \
    " left join users u on u.id = c.created_by"

#define IN_PROJECT " where c.project_id = $1 and c.status <> 'deleted'"

static const SortKey SORT_KEYS[] = {
    {"name", "c.name"},       {"created_by", "u.name"},       {"plan", "p.name"},
    {"workers", "c.workers"}, {"created_at", "c.created_at"}, {"status", "c.status"},
};

static ClusterList clusters_from_rows(Rows rows) {
    ClusterList clusters = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(rows.arena, &clusters) = (Cluster){
            .id = row_int(row, "id"),
            .project_id = row_int(row, "project_id"),
            .name = row_text(row, "name"),
            .status = status_named(row_text(row, "status")),
            .workers = (int)row_int(row, "workers"),
            .plan_id = row_int(row, "plan_id"),
            .plan = row_text(row, "plan"),
            .private_cluster = row_text(row, "private_cluster"),
            .simulated = row_bool(row, "simulated"),
            .image_id = row_int(row, "image_id"),
            .image = row_text(row, "image"),
            .created_by = row_text(row, "created_by"),
            .created_at = row_time(row, "created_at"),
            .terminated_at = row_time(row, "terminated_at"),
            .ssh_host = row_text(row, "ssh_host"),
            .ssh_port = (int)row_int(row, "ssh_port"),
            .host_key_fingerprint = row_text(row, "host_key_fingerprint"),
            .found_slurm = row_text(row, "found_slurm"),
            .found_driver = row_text(row, "found_driver"),
            .found_cuda = row_text(row, "found_cuda"),
            .found_nccl = row_text(row, "found_nccl"),
        };
    }
    return clusters;
}

static Cluster *read_cluster(Context *ctx, const char *sql, DbParams params) {
    ClusterList clusters = clusters_from_rows(db_query(ctx, sql, params));
    if (!clusters.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such cluster in this project");
    return clusters.items;
}

Cluster *cluster_find(Context *ctx, Id project_id, const char *name) {
    return read_cluster(ctx, "select " CLUSTER_COLUMNS CLUSTER_TABLES IN_PROJECT " and c.name = $2",
                        PARAMS(DB_INT(project_id), name));
}

Cluster *cluster_get(Context *ctx, Id id) {
    return read_cluster(ctx, "select " CLUSTER_COLUMNS CLUSTER_TABLES " where c.id = $1", PARAMS(DB_INT(id)));
}

Cluster *cluster_lock(Context *ctx, Id id) {
    db_run(ctx, "select from clusters where id = $1 for no key update", PARAMS(DB_INT(id)));
    return cluster_get(ctx, id);
}

Cluster *cluster_lock_running(Context *ctx, Id id, const char *what) {
    Cluster *cluster = cluster_lock(ctx, id);
    if (!cluster || cluster->status == STATUS_RUNNING)
        return cluster;
    fail(ctx, ERROR_CONFLICT, "%s when the cluster is running. Its status is %s.", what,
         status_info(cluster->status)->label);
    return NULL;
}

bool cluster_name_is_taken(Context *ctx, Id project_id, const char *name) {
    return db_exists(ctx, "select from clusters c" IN_PROJECT " and c.name = $2", PARAMS(DB_INT(project_id), name));
}

static const char *statuses_matching(Arena *arena, const char *search) {
    TextList names = {0};
    for (ClusterStatus status = STATUS_CREATING; status < STATUS_DELETED; status++)
        if (strcasestr(status_info(status)->label, search))
            text_list_add(arena, &names, status_info(status)->name);
    return db_array(arena, names);
}

ClusterList cluster_list(Context *ctx, Id project_id, const Listing *listing, int64_t *total) {
    Arena *arena = ctx->arena;
    const char *values[3] = {DB_INT(project_id)};
    DbParams filter_params = {values, 1};
    const char *filter = CLUSTER_TABLES IN_PROJECT;
    const char *count = "select clusters from project_summaries where project_id = $1";
    if (!text_is_empty(listing->search)) {
        filter = CLUSTER_TABLES IN_PROJECT
            " and (c.name ilike $2 or u.name ilike $2 or p.name ilike $2 or c.status = any($3))";
        values[filter_params.count++] = db_containing(arena, listing->search);
        values[filter_params.count++] = statuses_matching(arena, listing->search);
        count = text_format(arena, "select count(*)%s", filter);
    }
    const char *order =
        listing_order(ctx, listing, SORT_KEYS, COUNT_OF(SORT_KEYS), "c.created_at desc, c.id desc", "c.id");
    *total = db_int(ctx, count, filter_params);
    const char *sql = text_format(arena, "select " CLUSTER_COLUMNS "%s%s", filter, order);
    return clusters_from_rows(listing_query(ctx, listing, sql, filter_params));
}

TextList cluster_names(Context *ctx, Id project_id, int64_t limit) {
    const char *sql = "select c.name from clusters c" IN_PROJECT " order by c.created_at desc, c.id desc";
    return db_texts(ctx, text_format(ctx->arena, "%s limit %d", sql, (int)limit), PARAMS(DB_INT(project_id)));
}

TextList cluster_key_names(Context *ctx, Id cluster_id) {
    return db_texts(ctx, "select name from cluster_ssh_keys where cluster_id = $1 order by name",
                    PARAMS(DB_INT(cluster_id)));
}

const char *cluster_ssh_command(Arena *arena, const Cluster *cluster) {
    return cluster_ssh_command_as(arena, cluster, "root");
}

const char *cluster_ssh_command_as(Arena *arena, const Cluster *cluster, const char *login) {
    enum {
        USUAL_PORT = 22
    };
    if (!cluster->ssh_host || (cluster->status != STATUS_INITIALIZING && cluster->status != STATUS_RUNNING))
        return NULL;
    if (cluster->ssh_port == USUAL_PORT)
        return text_format(arena, "ssh %s@%s", login, cluster->ssh_host);
    return text_format(arena, "ssh -p %d %s@%s", cluster->ssh_port, login, cluster->ssh_host);
}

bool cluster_set_status(Context *ctx, Id id, ClusterStatus status) {
    return db_run(ctx, "update clusters set status = $2 where id = $1", PARAMS(DB_INT(id), status_info(status)->name));
}
