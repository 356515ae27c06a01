#include "model/catalog/plan.h"

#include "base/local_nodes.h"
#include "db/db.h"

#define SELECT_PLANS                                                                                                   \
    "select p.*, s.name as site, s.provider, i.free_nodes from plans p join sites s on s.id = p.site_id"               \
    " join plan_inventory i on i.plan_id = p.id"

static void read_terms(Arena *arena, Plan *plan, TextList terms) {
    int64_t months;
    FOR_EACH_TEXT (term, terms)
        if (text_to_int(term, 1, INT32_MAX, &months))
            *LIST_PUSH(arena, &plan->terms) = (int)months;
}

static PlanList read_plans(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    PlanList plans = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &plans) = (Plan){
            .id = row_int(row, "id"),
            .name = row_text(row, "name"),
            .title = row_text(row, "title"),
            .site_id = row_int(row, "site_id"),
            .site = row_text(row, "site"),
            .provider = row_text(row, "provider"),
            .cpus = (int)row_int(row, "cpus"),
            .memory_mib = row_int(row, "memory_mib"),
            .gpus = (int)row_int(row, "gpus"),
            .gpu_model = row_text(row, "gpu_model"),
            .gpu_type = row_text(row, "gpu_type"),
            .gpu_memory_mib = (int)row_int(row, "gpu_memory_mib"),
            .simulated = row_bool(row, "simulated"),
            .free_nodes = row_int(row, "free_nodes"),
            .obstacle = text_equal(row_text(row, "provider"), "local") ? local_nodes_obstacle(ctx) : NULL,
            .hourly_price = row_int(row, "hourly_price"),
        };
        read_terms(ctx->arena, &plans.items[i], row_texts(row, "terms"));
    }
    return plans;
}

PlanList plan_list(Context *ctx) {
    return read_plans(ctx, SELECT_PLANS " where p.retired_at is null order by p.gpus desc, p.name", NO_PARAMS);
}

Plan *plan_get(Context *ctx, Id id) {
    PlanList plans = read_plans(ctx, SELECT_PLANS " where p.id = $1", PARAMS(DB_INT(id)));
    if (!plans.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such plan");
    return plans.items;
}

bool plan_offers_term(const Plan *plan, int months) {
    FOR_EACH (term, plan->terms)
        if (*term == months)
            return true;
    return false;
}

Plan *plan_lock(Context *ctx, const char *name) {
    // The inventory is read by a second statement. The one that waited for the lock has an older snapshot, and would
    // miss the cluster that the lock's last holder created.
    Id id = db_int(ctx, "select id from plans where name = $1 and retired_at is null for no key update", PARAMS(name));
    return id ? plan_get(ctx, id) : NULL;
}
