#include "model/clusters/cluster.h"

#include <string.h>

#include "db/db.h"

#define BRIEF_COLUMNS                                                                                                  \
    "c.name, c.status, c.workers, p.name as plan, p.simulated, u.name as created_by, c.created_at,"                    \
    " (select r.name from private_clusters r where r.id = c.private_cluster_id"                                        \
    "  and (not r.released or c.terminated_at <= r.ends_at)) as private_cluster"

#define CLUSTER_COLUMNS                                                                                                \
    BRIEF_COLUMNS                                                                                                      \
    ", c.id, c.project_id, c.plan_id, c.image_id, i.name as image, c.terminated_at, c.ssh_host,"                       \
    " c.ssh_port, c.host_key_fingerprint, c.found_slurm, c.found_driver, c.found_cuda, c.found_nccl,"                  \
    " (select name from images where id = c.earlier_image_id and exists ("                                             \
    "  select from nodes where cluster_id = c.id and removal is null and old_image_id is not null)) as earlier_image"

// Left joins, which Postgres drops from a query that uses nothing of them.
#define CLUSTER_TABLES                                                                                                 \
    " from clusters c left join plans p on p.id = c.plan_id left join images i on i.id = c.image_id"                   \
    " left join users u on u.id = c.created_by"

#define IN_PROJECT " where c.project_id = $1 and c.status <> 'deleted'"

static const SortKey SORT_KEYS[] = {
    {"name", "c.name"},       {"created_by", "u.name"},       {"plan", "p.name"},
    {"workers", "c.workers"}, {"created_at", "c.created_at"}, {"status", "c.status"},
};

static Cluster brief_from_row(Row row) {
    return (Cluster){
        .name = row_text(row, "name"),
        .status = status_named(row_text(row, "status")),
        .workers = (int)row_int(row, "workers"),
        .plan = row_text(row, "plan"),
        .private_cluster = row_text(row, "private_cluster"),
        .simulated = row_bool(row, "simulated"),
        .created_by = row_text(row, "created_by"),
        .created_at = row_time(row, "created_at"),
    };
}

static Cluster whole_from_row(Row row) {
    Cluster cluster = brief_from_row(row);
    cluster.id = row_int(row, "id");
    cluster.project_id = row_int(row, "project_id");
    cluster.plan_id = row_int(row, "plan_id");
    cluster.image_id = row_int(row, "image_id");
    cluster.image = row_text(row, "image");
    cluster.whole_image = text_or(row_text(row, "earlier_image"), cluster.image);
    cluster.terminated_at = row_time(row, "terminated_at");
    cluster.ssh_host = row_text(row, "ssh_host");
    cluster.ssh_port = (int)row_int(row, "ssh_port");
    cluster.host_key_fingerprint = row_text(row, "host_key_fingerprint");
    cluster.found_slurm = row_text(row, "found_slurm");
    cluster.found_driver = row_text(row, "found_driver");
    cluster.found_cuda = row_text(row, "found_cuda");
    cluster.found_nccl = row_text(row, "found_nccl");
    return cluster;
}

static ClusterList clusters_from_rows(Rows rows, Cluster (*from_row)(Row)) {
    ClusterList clusters = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(rows.arena, &clusters) = from_row(row);
    return clusters;
}

static Cluster *read_cluster(Context *ctx, const char *sql, DbParams params) {
    ClusterList clusters = clusters_from_rows(db_query(ctx, sql, params), whole_from_row);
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

typedef struct {
    const char *sql; // from "from" on
    DbParams params;
} Filter;

static Filter filter_of(Arena *arena, Id project_id, const char *search) {
    const char **values = ARENA_ARRAY(arena, const char *, 3);
    values[0] = text_copy(arena, DB_INT(project_id));
    if (text_is_empty(search))
        return (Filter){CLUSTER_TABLES IN_PROJECT, {values, 1}};
    values[1] = db_containing(arena, search);
    values[2] = statuses_matching(arena, search);
    return (Filter){CLUSTER_TABLES IN_PROJECT
                    " and (c.name ilike $2 or u.name ilike $2 or p.name ilike $2 or c.status = any($3))",
                    {values, 3}};
}

static Rows list_rows(Context *ctx, Id project_id, const Listing *listing, const char *columns, int64_t *total) {
    Filter filter = filter_of(ctx->arena, project_id, listing->search);
    const char *order =
        listing_order(ctx, listing, SORT_KEYS, COUNT_OF(SORT_KEYS), "c.created_at desc, c.id desc", "c.id");
    const char *count_sql = text_is_empty(listing->search)
                                ? "select clusters from project_summaries where project_id = $1"
                                : text_format(ctx->arena, "select count(*)%s", filter.sql);
    // The total comes with the rows. On so quick a page, listing_query_counted's extra statements would show.
    const char *sql = text_format(ctx->arena, "select (%s) as total, %s%s%s", count_sql, columns, filter.sql, order);
    Rows rows = listing_query(ctx, listing, sql, filter.params);
    if (rows.count)
        *total = row_int(rows_at(rows, 0), "total");
    else
        *total = listing->offset ? db_int(ctx, count_sql, filter.params) : 0;
    return rows;
}

ClusterList cluster_list(Context *ctx, Id project_id, const Listing *listing, int64_t *total) {
    return clusters_from_rows(list_rows(ctx, project_id, listing, CLUSTER_COLUMNS, total), whole_from_row);
}

ClusterList cluster_list_briefly(Context *ctx, Id project_id, const Listing *listing, int64_t *total) {
    return clusters_from_rows(list_rows(ctx, project_id, listing, BRIEF_COLUMNS, total), brief_from_row);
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
