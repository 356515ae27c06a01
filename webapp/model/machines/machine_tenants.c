#include "model/machines/machine_tenants.h"

#include "db/db.h"

#define NOTE_TENANT                                                                                                    \
    "update machines set last_cluster = $2, used_by = array(select unnest(used_by)"                                    \
    " union select coalesce((select project_id from clusters where id = $2), 0)) where id = $1"
#define FREE_MACHINES " from machines m join machine_keepers k on k.machine_id = m.id where m.state = 'free'"

bool tenants_note(Context *ctx, Id machine_id, Id cluster_id) {
    return db_run(ctx, NOTE_TENANT, PARAMS(DB_INT(machine_id), DB_INT(cluster_id)));
}

bool tenants_note_reported(Context *ctx, Id machine_id, Id cluster_id) {
    return db_run(ctx, NOTE_TENANT " and last_cluster is distinct from $2",
                  PARAMS(DB_INT(machine_id), DB_INT(cluster_id)));
}

bool tenants_forget(Context *ctx, Id machine_id) {
    return db_run(ctx, "update machines set used_by = '{}' where id = $1 and node_id is null",
                  PARAMS(DB_INT(machine_id)));
}

const char *tenants_restriction(Arena *arena, const Machine *machine) {
    if (!machine->is_kept)
        return NULL;
    const char *projects = text_join(arena, machine->used_by, ", ");
    if (machine->used_by.count == 1 && !text_equal(projects, MACHINE_UNKNOWN_PROJECT))
        return text_format(arena, "Only the project %s gets it until it is reimaged.", projects);
    return text_format(arena, "No project gets it until it is reimaged. It was used by: %s.", projects);
}

int64_t tenants_kept_from(Context *ctx, Id plan_id, Id project_id) {
    return db_int(ctx, "select count(*)" FREE_MACHINES " and m.plan_id = $1 and not k.kept_for <@ array[$2::bigint]",
                  PARAMS(DB_INT(plan_id), DB_INT(project_id)));
}

const char *tenants_explain(Arena *arena, int64_t kept, const char *noun) {
    return text_format(arena, "Other projects have used %s, which an operator has to reimage first.",
                       text_count(arena, kept, noun));
}

// A project's reservations are met from the machines that are kept for it, and then from those that anybody may have.
// What is left of both kinds is free for an order.
static int64_t count_obtainable(Context *ctx, Id plan_id, Id project_id) {
    return db_int(
        ctx,
        "with free as (select k.kept_for" FREE_MACHINES " and m.plan_id = $1),"
        " stakes as (select project_id, sum(nodes) as surplus from ("
        "   select kept_for[1] as project_id, 1 as nodes from free where cardinality(kept_for) = 1"
        "   union all select r.project_id, (select coalesce(sum(workers), 0) from clusters"
        "     where private_cluster_id = r.id and status not in ('terminated', 'deleted')) - r.nodes"
        "   from private_clusters r where r.plan_id = $1 and not r.released) stake group by project_id)"
        " select greatest(0, coalesce((select surplus from stakes where project_id = $2), 0) + greatest(0,"
        "   (select count(*) from free where kept_for = '{}')"
        "   + (select coalesce(sum(surplus), 0) from stakes where project_id <> $2 and surplus < 0)))::bigint",
        PARAMS(DB_INT(plan_id), DB_INT(project_id)));
}

void tenants_narrow_plan(Context *ctx, Plan *plan, Id project_id) {
    int64_t kept = plan && text_equal(plan->provider, "pool") ? tenants_kept_from(ctx, plan->id, project_id) : 0;
    int64_t obtainable = kept ? count_obtainable(ctx, plan->id, project_id) : 0;
    if (!kept || obtainable >= plan->free_nodes)
        return;
    plan->withheld = tenants_explain(ctx->arena, kept, "free machine");
    plan->free_nodes = obtainable;
}

static const char *head_obstacle(Context *ctx, const Plan *plan, Id project_id) {
    int64_t kept = db_int(ctx,
                          "select count(*)" FREE_MACHINES " and m.site_id = $1 and m.plan_id is null"
                          " having not bool_or(k.kept_for <@ array[$2::bigint])",
                          PARAMS(DB_INT(plan->site_id), DB_INT(project_id)));
    return kept ? text_format(ctx->arena, "A new cluster would have no machine for its controller. %s",
                              tenants_explain(ctx->arena, kept, "free service machine"))
                : NULL;
}

PlanList tenants_plans_for(Context *ctx, Id project_id) {
    PlanList plans = plan_list(ctx);
    FOR_EACH (plan, plans) {
        tenants_narrow_plan(ctx, plan, project_id);
        if (text_equal(plan->provider, "pool"))
            plan->obstacle = head_obstacle(ctx, plan, project_id);
    }
    return plans;
}
