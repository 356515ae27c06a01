#include "model/billing/private_cluster.h"

#include <inttypes.h>
#include <string.h>

#include "db/db.h"
#include "model/access/audit.h"
#include "model/billing/credit.h"
#include "model/billing/ledger.h"
#include "model/billing/meter.h"
#include "model/billing/term.h"
#include "model/catalog/plan.h"
#include "model/kit/name.h"
#include "model/kit/preview.h"
#include "model/machines/machine_tenants.h"

#define HAS_ENDED "(r.released or coalesce(r.ends_at <= $1, false))"
#define IDLE_NODES                                                                                                     \
    " (select nodes from plan_capacity where plan_id = p.id) - (select coalesce(sum(workers), 0) from clusters"        \
    "  where plan_id = p.id and status not in ('terminated', 'deleted'))"                                              \
    " - (select count(*) from machines m join machine_keepers k on k.machine_id = m.id"                                \
    "  where m.plan_id = p.id and m.state = 'free' and not k.kept_for <@ array[r.project_id]) as idle_nodes"
#define SELECT_PRIVATE_CLUSTERS                                                                                        \
    "select r.*, p.name as plan, p.simulated, " HAS_ENDED " as ended, used.*," IDLE_NODES " from private_clusters r"   \
    " join plans p on p.id = r.plan_id, lateral (select sum(workers) as used_nodes,"                                   \
    "  array_agg(name order by name) as clusters from clusters"                                                        \
    "  where private_cluster_id = r.id and status not in ('terminated', 'deleted')) used"

enum {
    YEARS_LIMIT = 20,
    YEAR_DAYS = 366
};

static PrivateCluster from_row(Row row) {
    PrivateCluster reserved = {
        .id = row_int(row, "id"),
        .project_id = row_int(row, "project_id"),
        .name = row_text(row, "name"),
        .plan_id = row_int(row, "plan_id"),
        .plan = row_text(row, "plan"),
        .simulated = row_bool(row, "simulated"),
        .nodes = row_int(row, "nodes"),
        .used_nodes = row_int(row, "used_nodes"),
        .node_hourly = row_int(row, "hourly_price"),
        .created_at = row_time(row, "created_at"),
        .ends_at = row_time(row, "ends_at"),
        .ended = row_bool(row, "ended"),
        .clusters = row_texts(row, "clusters"),
    };
    int64_t unused = reserved.nodes - reserved.used_nodes;
    int64_t idle = row_int(row, "idle_nodes") > 0 ? row_int(row, "idle_nodes") : 0;
    reserved.free_nodes = unused < idle ? unused : idle;
    reserved.missing_nodes = unused - reserved.free_nodes;
    reserved.hourly = reserved.nodes * reserved.node_hourly;
    return reserved;
}

static PrivateClusterList read_all(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    PrivateClusterList list = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &list) = from_row(row);
    return list;
}

static PrivateCluster *read_one(Context *ctx, const char *sql, DbParams params) {
    PrivateClusterList list = read_all(ctx, sql, params);
    if (!list.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such Private Cluster");
    return list.items;
}

PrivateClusterList private_cluster_list(Context *ctx, Id project_id) {
    return read_all(ctx, SELECT_PRIVATE_CLUSTERS " where r.project_id = $2 and not " HAS_ENDED " order by r.name",
                    PARAMS(DB_TIME(ctx->now), DB_INT(project_id)));
}

PrivateCluster *private_cluster_find(Context *ctx, Id project_id, const char *name) {
    return read_one(ctx, SELECT_PRIVATE_CLUSTERS " where r.project_id = $2 and r.name = $3 and not " HAS_ENDED,
                    PARAMS(DB_TIME(ctx->now), DB_INT(project_id), name));
}

PrivateCluster *private_cluster_get(Context *ctx, Id id) {
    return read_one(ctx, SELECT_PRIVATE_CLUSTERS " where r.id = $2", PARAMS(DB_TIME(ctx->now), DB_INT(id)));
}

// The C library takes 31 February for 3 March.
static bool is_real_day(Arena *arena, const char *text) {
    const char *day = text_slice(arena, text, strcspn(text, "T "));
    Time start = 0;
    return clock_parse(text_format(arena, "%sT00:00:01", day), &start) &&
           (start <= 0 || text_starts_with(clock_iso(arena, start), day));
}

static Time check_end(Context *ctx, const char *text) {
    Time end = 0;
    if (text_is_empty(text))
        return 0;
    if (!is_real_day(ctx->arena, text) ||
        (!clock_parse(text, &end) && !clock_parse(text_format(ctx->arena, "%sT00:00:00", text), &end)))
        fail_field(ctx, "ends_at", "The end must be a day such as 2030-01-31, or a time such as 2030-01-31T12:00:00Z");
    else if (end <= ctx->now)
        fail_field(ctx, "ends_at", "The end must be in the future");
    else if (end > ctx->now + (Time)YEARS_LIMIT * YEAR_DAYS * DAY_MS)
        fail_field(ctx, "ends_at", "The end may be at most %d years away. Leave it empty for none", YEARS_LIMIT);
    return end;
}

static void check_nodes(Context *ctx, const PrivateCluster *before, const Plan *plan, int64_t nodes) {
    if (nodes < 1 || nodes > PRIVATE_NODE_LIMIT)
        fail_field(ctx, "nodes", "Node count must be a whole number from 1 to %d", PRIVATE_NODE_LIMIT);
    else if (nodes < before->used_nodes)
        fail_field(ctx, "nodes", "Its clusters use %s: %s", text_count(ctx->arena, before->used_nodes, "node"),
                   text_join(ctx->arena, before->clusters, ", "));
    else if (plan && plan->obstacle && nodes > before->nodes)
        fail_field(ctx, "nodes", "%s", plan->obstacle);
    else if (plan && nodes - before->nodes > plan->free_nodes)
        fail_field(ctx, "nodes", "Inventory not available: %s has only %s%s%s", plan->name,
                   text_count(ctx->arena, plan->free_nodes, "free node"), plan->withheld ? ". " : "",
                   text_or(plan->withheld, ""));
}

// `before` with the request's size, price and end. A new one has no nodes before.
static PrivateCluster check_request(Context *ctx, const PrivateCluster *before, const Plan *plan,
                                    const PrivateClusterRequest *request) {
    PrivateCluster after = *before;
    after.nodes = request->nodes;
    after.ends_at = check_end(ctx, request->ends_at);
    check_nodes(ctx, before, plan, request->nodes);
    if (!text_is_empty(request->hourly_price))
        money_parse_price(ctx, "hourly_price", "Price", request->hourly_price, &after.node_hourly);
    if (failed(ctx))
        return after;
    Money rise = after.nodes * after.node_hourly - before->hourly;
    if (rise > 0)
        credit_require(ctx, before->project_id, term_quote(rise, 1, NULL, ctx->now).due,
                       text_format(ctx->arena, "Paying for this for %d hours", CREDIT_HOURS));
    return after;
}

static Meter meter_of(const PrivateCluster *reserved) {
    return (Meter){
        .project_id = reserved->project_id,
        .private_cluster_id = reserved->id,
        .subject = reserved->name,
        .plan_id = reserved->plan_id,
        .kind = METER_RESERVATION,
        .nodes = reserved->nodes,
        .price = reserved->node_hourly,
        .ends_at = reserved->ends_at,
        .confirmed = true,
    };
}

static void bill_and_record(Context *ctx, const PrivateCluster *reserved, const char *action) {
    Meter meter = meter_of(reserved);
    meter_start(ctx, &meter);
    audit_record(ctx, reserved->project_id, action, reserved->name,
                 text_format(ctx->arena, "%s of %s at %s a node and hour, until %s",
                             text_count(ctx->arena, reserved->nodes, "node"), reserved->plan,
                             money_format(ctx->arena, reserved->node_hourly, currency_get(ctx)),
                             text_or(clock_iso(ctx->arena, reserved->ends_at), "ended")));
}

static void check_name(Context *ctx, Id project_id, const char *name) {
    if (name_check(ctx, "name", "Name", name) &&
        db_exists(ctx, "select from private_clusters where project_id = $1 and name = $2 and not released",
                  PARAMS(DB_INT(project_id), name)))
        fail_field(ctx, "name", "This project already has a Private Cluster named %s", name);
}

// Settling may hand a reservation that has run out back to the inventory, so the plan is read after it.
static const Plan *lock_plan_and_credit(Context *ctx, Id project_id, const char *plan_name) {
    const Plan *plan = plan_lock(ctx, text_or(plan_name, ""));
    ledger_settle(ctx, project_id);
    Plan *settled = plan ? plan_get(ctx, plan->id) : NULL;
    tenants_narrow_plan(ctx, settled, project_id);
    return settled;
}

PrivateCluster *private_cluster_reserve(Context *ctx, Id project_id, const PrivateClusterRequest *request) {
    db_begin(ctx);
    const Plan *plan = lock_plan_and_credit(ctx, project_id, request->plan);
    check_name(ctx, project_id, request->name);
    PrivateCluster reserved = {.project_id = project_id, .name = request->name};
    if (plan) {
        reserved.plan_id = plan->id;
        reserved.plan = plan->name;
        reserved.node_hourly = plan->hourly_price;
        preview_show(ctx, credit_prices_as_facts(ctx, plan));
    } else {
        fail_field(ctx, "plan", "Please select a plan from the catalog");
    }
    reserved = check_request(ctx, &reserved, plan, request);
    if (preview_confirm(ctx)) {
        reserved.id = db_int(ctx,
                             "insert into private_clusters (project_id, plan_id, name, nodes, hourly_price,"
                             " created_at, ends_at) values ($1, $2, $3, $4, $5, $6, $7) returning id",
                             PARAMS(DB_INT(project_id), DB_INT(reserved.plan_id), reserved.name, DB_INT(reserved.nodes),
                                    DB_INT(reserved.node_hourly), DB_TIME(ctx->now), DB_TIME(reserved.ends_at)));
        bill_and_record(ctx, &reserved, "private-cluster.reserve");
    }
    return db_end(ctx) ? private_cluster_get(ctx, reserved.id) : NULL;
}

static const PrivateCluster *lock(Context *ctx, Id id, const Plan **plan) {
    const PrivateCluster *reserved = private_cluster_get(ctx, id);
    if (!reserved)
        return NULL;
    *plan = lock_plan_and_credit(ctx, reserved->project_id, reserved->plan);
    reserved = private_cluster_get(ctx, id);
    if (!reserved || !reserved->ended)
        return reserved;
    fail(ctx, ERROR_CONFLICT, "%s has ended.", reserved->name);
    return NULL;
}

// Each cluster on a Private Cluster has a meter that turns On-Demand at its end. When that end moves, the meters are
// started anew, or the clusters would be billed from the old date.
static void move_end_of_clusters(Context *ctx, const PrivateCluster *reserved) {
    Rows clusters =
        db_query(ctx, "select id from clusters where private_cluster_id = $1", PARAMS(DB_INT(reserved->id)));
    FOR_EACH_ROW (row, clusters) {
        Meter meter;
        if (!meter_of_cluster(ctx, row_int(row, "id"), &meter) || meter.stopped)
            continue;
        meter.ends_at = reserved->ends_at;
        meter_start(ctx, &meter);
    }
}

static void apply_change(Context *ctx, const PrivateCluster *before, const PrivateCluster *after) {
    if (!db_change(
            ctx,
            "update private_clusters set nodes = $2, hourly_price = $3, ends_at = $4"
            " where id = $1 and (nodes, hourly_price, ends_at) is distinct from ($2, $3, $4)",
            PARAMS(DB_INT(after->id), DB_INT(after->nodes), DB_INT(after->node_hourly), DB_TIME(after->ends_at))))
        return;
    bill_and_record(ctx, after, "private-cluster.change");
    if (after->ends_at != before->ends_at)
        move_end_of_clusters(ctx, after);
}

void private_cluster_show(Context *ctx, const PrivateCluster *reserved) {
    preview_show(ctx, text_format(ctx->arena, "private cluster %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64,
                                  reserved->id, reserved->nodes, reserved->node_hourly, reserved->ends_at));
}

PrivateCluster *private_cluster_change(Context *ctx, Id id, const PrivateClusterRequest *request) {
    db_begin(ctx);
    const Plan *plan = NULL;
    const PrivateCluster *before = lock(ctx, id, &plan);
    if (before) {
        PrivateCluster after = check_request(ctx, before, plan, request);
        private_cluster_show(ctx, before);
        if (preview_confirm(ctx))
            apply_change(ctx, before, &after);
    }
    return db_end(ctx) ? private_cluster_get(ctx, id) : NULL;
}

const char *private_cluster_obstacle_to_end(Arena *arena, const PrivateCluster *reserved) {
    if (!reserved->used_nodes)
        return NULL;
    return text_format(arena, "%s cannot end while these clusters use it: %s. Terminate them first.", reserved->name,
                       text_join(arena, reserved->clusters, ", "));
}

bool private_cluster_end(Context *ctx, Id id) {
    db_begin(ctx);
    const Plan *plan = NULL;
    const PrivateCluster *reserved = lock(ctx, id, &plan);
    const char *obstacle = reserved ? private_cluster_obstacle_to_end(ctx->arena, reserved) : NULL;
    if (reserved)
        private_cluster_show(ctx, reserved);
    if (obstacle) {
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    } else if (reserved && preview_confirm(ctx)) {
        Meter meter = meter_of(reserved);
        db_run(ctx, "update private_clusters set ends_at = $2, released = true where id = $1",
               PARAMS(DB_INT(id), DB_TIME(ctx->now)));
        meter_stop(ctx, &meter);
        audit_record(ctx, reserved->project_id, "private-cluster.end", reserved->name, NULL);
    }
    return db_end(ctx);
}
