#include "model/nodes/worker_slice.h"

#include "db/db.h"
#include "model/jobs/job_gpu_use.h"
#include "model/nodes/worker.h"

#define OF_CLUSTER                                                                                                     \
    " from nodes n join node_readings r on r.node_id = n.id and n.cluster_id = $1 and n.released_at is null"
#define IS_FRESH "r.fault is null and r.read_at > $2"
#define IS_HELD                                                                                                        \
    "select from job_placements p where (p.cluster_id, p.node) = ($1, n.name) and s.slurm_index = any(p.slices)"

static WorkerSlice slice_from_row(Row row, PlacementList placements) {
    bool fresh = row_bool(row, "fresh");
    WorkerSlice found = {.node = row_text(row, "node"),
                         .gpu = (int)row_int(row, "gpu"),
                         .slice = {.slurm_index = (int)row_int_or(row, "slurm_index", GPU_NO_DATA),
                                   .instance = (int)row_int(row, "instance"),
                                   .compute = (int)row_int(row, "compute"),
                                   .profile = row_text(row, "profile"),
                                   .uuid = row_text(row, "uuid"),
                                   .activity = (int)node_reading_figure(row, "activity", fresh),
                                   .memory_used_mib = (int)node_reading_figure(row, "memory_used_mib", fresh),
                                   .memory_total_mib = (int)node_reading_figure(row, "memory_total_mib", fresh)}};
    FOR_EACH (placement, placements)
        FOR_EACH (place, placement->slices)
            if (*place == found.slice.slurm_index && text_equal(placement->node, found.node))
                *LIST_PUSH(row.arena, &found.holders) = *placement;
    return found;
}

static WorkerSliceList read_slices(Context *ctx, Id cluster_id, const char *node, const char *job_id) {
    Rows rows = db_query(ctx,
                         "select s.*, n.name as node, coalesce(" IS_FRESH ", false) as fresh" OF_CLUSTER
                         " join gpu_slices s on s.node_id = n.id where ($3::text is null or n.name = $3)"
                         " and ($4::text is null or exists (" IS_HELD " and p.job_id = $4))"
                         " order by length(n.name), n.name, s.gpu, s.instance, s.compute",
                         PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now - READING_STALE_MS), node, job_id));
    PlacementList placements = rows.count && node ? slurm_node_placements(ctx, cluster_id, node) : (PlacementList){0};
    WorkerSliceList slices = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &slices) = slice_from_row(row, placements);
    return slices;
}

WorkerSliceList gpu_slices_of_node(Context *ctx, Id cluster_id, const char *node) {
    return read_slices(ctx, cluster_id, node, NULL);
}

WorkerSliceList gpu_slices_of_job(Context *ctx, Id cluster_id, const Job *job) {
    return job->gpus && !job->ended_at ? read_slices(ctx, cluster_id, NULL, job->id) : (WorkerSliceList){0};
}

const char *gpu_slices_in_words(Arena *arena, WorkerSliceList slices, const char *node) {
    TextList profiles = {0};
    FOR_EACH (one, slices)
        if (text_equal(one->node, node) && !text_list_has(profiles, one->slice.profile))
            text_list_add(arena, &profiles, one->slice.profile);
    TextList counts = {0};
    FOR_EACH_TEXT (profile, profiles) {
        int count = 0;
        FOR_EACH (one, slices)
            count += text_equal(one->node, node) && text_equal(one->slice.profile, profile);
        text_list_format(arena, &counts, "%d × %s", count, profile);
    }
    return counts.count ? text_join(arena, counts, ", ") : NULL;
}

int64_t gpus_and_slices_busy(Context *ctx, Id cluster_id) {
    return db_int(
        ctx,
        "select case when bool_or(is_hidden) then -1 else coalesce(sum((percent >= $3)::integer), -1) end from ("
        " select case when s.gpu is null then g.utilisation else s.activity end as percent,"
        "  s.gpu is not null and s.activity is null and exists (" IS_HELD ") as is_hidden" OF_CLUSTER
        " join gpus g on g.node_id = n.id left join gpu_slices s on (s.node_id, s.gpu) = (n.id, g.index)"
        " where " IS_FRESH ") devices",
        PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now - READING_STALE_MS), DB_INT(GPU_BUSY_PERCENT)));
}
