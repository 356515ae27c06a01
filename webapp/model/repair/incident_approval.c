#include "model/repair/incident_approval.h"

#include "model/access/audit.h"
#include "model/kit/preview.h"
#include "model/nodes/slurm_node.h"
#include "slurm/hostlist.h"

#define CHOSEN " where i.cluster_id = $1 and (i.id = $2 or $2 = -1 and i.state in ('asking', 'halted'))"

bool incident_awaits_approval(const char *state) {
    return text_equal(state, "asking") || text_equal(state, "halted") || text_equal(state, "attention");
}

static TextList workers_set_aside(Context *ctx, Id cluster_id) {
    SlurmNodeList nodes = slurm_nodes_of(ctx, cluster_id, NULL);
    TextList names = {0};
    FOR_EACH (node, nodes)
        if (slurm_node_is_set_aside(node))
            text_list_add(ctx->arena, &names, node->name);
    return names;
}

static void add_workers(Context *ctx, Approval *approval, Id cluster_id, Id id) {
    TextList set_aside = id == ALL_WAITING ? workers_set_aside(ctx, cluster_id) : (TextList){0};
    Rows rows = db_query(ctx,
                         "select i.id, i.state, n.name, i.kind = 'silence' as is_silent,"
                         "  s.provider = 'local' or s.sealed_power_cycle_command is not null as has_power"
                         " from incidents i join nodes n on n.id = i.node_id join clusters c on c.id = i.cluster_id"
                         " join plans p on p.id = c.plan_id join sites s on s.id = p.site_id" CHOSEN
                         " order by length(n.name), n.name",
                         PARAMS(DB_INT(cluster_id), DB_INT(id)));
    FOR_EACH_ROW (row, rows) {
        if (text_list_has(set_aside, row_text(row, "name"))) {
            text_list_add(ctx->arena, &approval->left_out, row_text(row, "name"));
            continue;
        }
        text_list_add(ctx->arena, &approval->incidents, row_text(row, "id"));
        text_list_add(ctx->arena, &approval->nodes, row_text(row, "name"));
        if (row_bool(row, "is_silent"))
            text_list_add(ctx->arena, row_bool(row, "has_power") ? &approval->power_cut : &approval->no_power,
                          row_text(row, "name"));
        if (!incident_awaits_approval(row_text(row, "state")))
            approval->obstacle =
                text_equal(row_text(row, "state"), "watching")
                    ? "Repairs are off on this cluster. Choose another mode first."
                    : text_format(ctx->arena, "This incident waits for nobody: it is %s.", row_text(row, "state"));
    }
}

// A silent worker loses all its jobs, also those that its incident has yet to record. A job that has died of the fault
// is requeued while Slurm still has it. One that writes to a terminal is no batch job.
static void add_jobs(Context *ctx, Approval *approval, Id cluster_id) {
    Rows rows = db_query(
        ctx,
        "with chosen as (select i.*, n.name as node from incidents i join nodes n on n.id = i.node_id where i.id = any($2)),"
        " hit as (select j.job_id as id, j.name, j.user_name, false as is_cut_off"
        "  from chosen join incident_jobs j on j.incident_id = chosen.id"
        "  where j.is_hit and not j.is_settled and j.fate in ('running', 'ended')"
        "  union all select j.id, j.name, j.user_name, true"
        "  from chosen join live_jobs j on j.cluster_id = $1 and node = any(j.nodes)"
        "  where chosen.kind = 'silence' and j.state <> 'PENDING' and j.ended_at is null)"
        " select distinct on (length(hit.id), hit.id) hit.*, case"
        "  when (j.no_requeue or j.output_pattern = '') is not true then 'requeued'"
        "  when is_cut_off or j.ended_at is not null then 'ended' else 'left' end as effect"
        " from hit left join live_jobs j on (j.cluster_id, j.id) = ($1, hit.id)"
        " order by length(hit.id), hit.id, not is_cut_off",
        PARAMS(DB_INT(cluster_id), db_array(ctx->arena, approval->incidents)));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &approval->jobs) = (StoppedJob){row_text(row, "id"), row_text(row, "name"),
                                                               row_text(row, "user_name"), row_text(row, "effect")};
}

static const char *facts_of(Arena *arena, const Approval *approval) {
    TextList jobs = {0};
    FOR_EACH (job, approval->jobs)
        text_list_format(arena, &jobs, "%s:%s", job->id, job->effect);
    return text_format(arena, "%s\n%s\n%s", text_join(arena, approval->incidents, " "),
                       text_join(arena, approval->power_cut, " "), text_join(arena, jobs, " "));
}

Approval incident_preview_approval(Context *ctx, const Cluster *cluster, Id id) {
    Approval approval = {0};
    add_workers(ctx, &approval, cluster->id, id);
    add_jobs(ctx, &approval, cluster->id);
    if (!approval.incidents.count && id != ALL_WAITING)
        fail(ctx, ERROR_NOT_FOUND, "This cluster has no such incident");
    else if (!approval.incidents.count && approval.left_out.count)
        approval.obstacle = text_format(
            ctx->arena, "A person has taken %s out of service. Approve such a repair on its incident's page.",
            hostlist_compress(ctx->arena, approval.left_out));
    else if (!approval.incidents.count)
        approval.obstacle = "No repair waits for approval.";
    else if (cluster->status != STATUS_RUNNING)
        approval.obstacle =
            text_format(ctx->arena, "Workers are repaired when the cluster is running. Its status is %s.",
                        status_info(cluster->status)->label);
    preview_show(ctx, facts_of(ctx->arena, &approval));
    return approval;
}

static void store(Context *ctx, const Project *project, const Cluster *cluster, const Approval *approval) {
    db_run(ctx,
           "with approved as (update incidents set state = 'repairing', approved_at = $2, note = null"
           "  where id = any($1) and state in ('asking', 'halted', 'attention') returning id)"
           " insert into incident_steps (incident_id, at, text) select id, $2, $3 from approved",
           PARAMS(db_array(ctx->arena, approval->incidents), DB_TIME(ctx->now),
                  text_format(ctx->arena, "%s approved the repair", text_or(ctx->actor.name, "An admin"))));
    audit_record(ctx, project->id, "incident.approve", cluster->name,
                 text_format(ctx->arena, "%s: incident%s %s", hostlist_compress(ctx->arena, approval->nodes),
                             approval->incidents.count == 1 ? "" : "s",
                             text_join(ctx->arena, approval->incidents, ", ")));
}

bool incident_approve(Context *ctx, const Project *project, const Cluster *cluster, Id id, Approval *approval) {
    *approval = (Approval){0};
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return false;
    db_begin(ctx);
    db_run(ctx, "select from incidents i" CHOSEN " order by id for no key update",
           PARAMS(DB_INT(cluster->id), DB_INT(id)));
    *approval = incident_preview_approval(ctx, cluster, id);
    if (approval->obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", approval->obstacle);
    if (preview_confirm(ctx))
        store(ctx, project, cluster, approval);
    return db_end(ctx);
}
