#include "model/clusters/catch_up.h"

#include "model/clusters/cluster.h"
#include "model/nodes/node_part.h"
#include "model/operations/operation.h"

// Workers fetch slurm.conf from the controller, so they wait until it has the version in force.
#define CAN_CATCH_UP                                                                                                   \
    "n.released_at is null and (n.joined_at is not null or not n.is_worker) and " LACKS_SLURM                          \
    " and (n.is_worker or p.part = '" PART_JOB_SCRIPTS "')"                                                            \
    " and not exists (select from slurm_versions where cluster_id = n.cluster_id and state = 'pending')"               \
    " and n.cluster_id not in (select n.cluster_id from nodes n join node_parts p on p.node_id = n.id"                 \
    "  where n.is_controller and p.part = '" PART_SLURM_CONF "' and " LACKS_SLURM ")"

#define ANSWERS_SINCE(time)                                                                                            \
    "exists (select from node_readings where node_id = n.id and fault is null and read_at > " time ")"

TextList catch_up_nodes(Context *ctx, Id cluster_id, const char *part) {
    return db_texts(ctx,
                    "select n.name from nodes n join node_parts p on p.node_id = n.id where n.cluster_id = $1"
                    " and p.part = $2 and " CAN_CATCH_UP " and " ANSWERS_SINCE("p.changed_at"),
                    PARAMS(DB_INT(cluster_id), part));
}

// A person has a minute in which to retry or to choose otherwise, and a follow-up that failed waits 15.
// clang-format off
static const char DUE_AGAIN[] =
    "select c.id, o.kind, o.title from clusters c join nodes n on n.cluster_id = c.id and n.is_login,"
    " lateral (select distinct on (kind) * from operations where cluster_id = c.id"
    "  and kind in ('update-ssh-keys', 'firewall') order by kind, id desc) o"
    " where c.status = 'running' and o.state = 'failed' and " ANSWERS_SINCE("o.finished_at")
    " and o.finished_at < now() - case when o.requested_by is null then interval '15 minutes' else interval '1 minute' end"
    " and case o.kind when 'firewall' then c.rules_applied < c.rules_wanted else exists ("
    "  select from node_parts where node_id = n.id and part = '" PART_ROOT_KEYS "' and not is_certain) end"
    " union "
    "select c.id, 'peers', 'Update workers that missed a change' from clusters c"
    " join nodes n on n.cluster_id = c.id join node_parts p on p.node_id = n.id"
    " where c.status = 'running' and " CAN_CATCH_UP " and " ANSWERS_SINCE("p.changed_at")
    " and not exists (select from operations where cluster_id = c.id and kind = 'peers'"
    "  and (finished_at is null or state <> 'succeeded' and finished_at > now() - interval '15 minutes'))"
    " order by 1";
// clang-format on

bool catch_up_queue(Context *ctx) {
    db_begin(ctx);
    db_lock(ctx, "catch_up_queue");
    Rows rows = db_query(ctx, DUE_AGAIN, NO_PARAMS);
    FOR_EACH_ROW (row, rows) {
        const Cluster *cluster = cluster_lock(ctx, row_int(row, "id"));
        if (cluster && cluster->status == STATUS_RUNNING)
            operation_queue(ctx, &(OperationRequest){.kind = row_text(row, "kind"),
                                                     .title = row_text(row, "title"),
                                                     .project_id = cluster->project_id,
                                                     .cluster_id = cluster->id});
    }
    return db_end(ctx);
}
