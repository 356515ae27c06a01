#include "model/nodes/slurm_node.h"

#include <string.h>

#include "db/db.h"

static bool starts_with_any(Arena *arena, const char *text, const char *beginnings) {
    TextList list = text_split(arena, beginnings, '|');
    FOR_EACH_TEXT (beginning, list)
        if (text_starts_with(text, beginning))
            return true;
    return false;
}

// Slurm adds its own complaint after a person's reason and " : ", and then names itself as the author.
// templates/node/kit/drain.sh has the same rule.
static bool is_persons(Arena *arena, const char *reason, const char *author) {
    if (text_is_empty(reason) || starts_with_any(arena, reason, "Drover: |Kill task failed|Prolog error|Epilog error"))
        return false;
    return !text_equal(author, "slurm") ||
           (strstr(reason, " : ") && !starts_with_any(arena, reason, "Not responding|Node unexpectedly|Low |gres/"));
}

SlurmNodeList slurm_nodes_of(Context *ctx, Id cluster_id, const char *name) {
    Rows rows = db_query(ctx,
                         "select *, array(select r.name from slurm_reservations r where r.cluster_id = $1 and r.active"
                         "  and n.name = any(r.nodes) order by 1) as reservations"
                         " from slurm_nodes n where cluster_id = $1 and ($2::text is null or name = $2)"
                         " order by length(name), name",
                         PARAMS(DB_INT(cluster_id), name));
    SlurmNodeList nodes = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &nodes) = (SlurmNode){
            .name = row_text(row, "name"),
            .state = node_state_parse(ctx->arena, row_text(row, "state")),
            .reason = row_text(row, "reason"),
            .reason_by = row_text(row, "reason_by"),
            .reason_at = row_time(row, "reason_at"),
            .is_held_by_person = is_persons(ctx->arena, row_text(row, "reason"), row_text(row, "reason_by")),
            .cpus = (int)row_int(row, "cpus"),
            .cpus_used = (int)row_int(row, "cpus_used"),
            .memory_mib = row_int(row, "memory_mib"),
            .memory_used_mib = row_int(row, "memory_used_mib"),
            .gpus = (int)row_int(row, "gpus"),
            .gpus_used = (int)row_int(row, "gpus_used"),
            .mig_slices = (int)row_int(row, "mig_slices"),
            .booted_at = row_time(row, "booted_at"),
            .partitions = row_texts(row, "partitions"),
            .reservations = row_texts(row, "reservations"),
        };
    }
    return nodes;
}

static IndexList indices_in(Row row, const char *column) {
    TextList texts = row_texts(row, column);
    IndexList indices = {0};
    int64_t index;
    FOR_EACH_TEXT (text, texts)
        if (text_to_int(text, 0, INT32_MAX, &index))
            *LIST_PUSH(row.arena, &indices) = (int)index;
    return indices;
}

PlacementList slurm_node_placements(Context *ctx, Id cluster_id, const char *name) {
    Rows rows = db_query(ctx,
                         "select * from job_placements where cluster_id = $1 and ($2::text is null or node = $2)"
                         " order by node, started_at, job_id",
                         PARAMS(DB_INT(cluster_id), name));
    PlacementList placements = {0};
    FOR_EACH_ROW (row, rows) {
        Placement *placement = LIST_PUSH(ctx->arena, &placements);
        *placement = (Placement){.node = row_text(row, "node"),
                                 .job_id = row_text(row, "job_id"),
                                 .job_name = row_text(row, "name"),
                                 .user = row_text(row, "user_name"),
                                 .gpus = indices_in(row, "gpus"),
                                 .slices = indices_in(row, "slices")};
    }
    return placements;
}

bool slurm_node_is_set_aside(const SlurmNode *node) {
    return node && (node->is_held_by_person || node_state_is_in_maintenance(&node->state));
}
