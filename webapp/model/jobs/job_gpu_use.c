#include "model/jobs/job_gpu_use.h"

#include "base/json.h"
#include "db/db.h"

#define LONGEST_GAP "interval '2 minutes'"
#define SECONDS_SINCE                                                                                                  \
    "case when excluded.read_at between old.read_at and old.read_at + " LONGEST_GAP                                    \
    " then extract(epoch from excluded.read_at - old.read_at) else 0 end"
#define GPUS_HELD "(select count from held where held.job_id = excluded.job_id)"

// Of the row `u`, with the present time in $4. A node that has been read since without it has lost sight of a GPU.
#define IS_CURRENT                                                                                                     \
    "u.read_at >= $4::timestamptz - " LONGEST_GAP " and not exists (select from nodes n"                               \
    " join node_readings r on r.node_id = n.id where n.cluster_id = $1 and n.name = u.node and n.released_at is null"  \
    "  and (r.fault is not null or r.read_at > u.read_at + interval '15 seconds'))"

// A resized job is a new run from then on, as it is to accounting.
#define RUN_START "coalesce(j.resized_at, j.started_at)"

static void add_reading(json_t *list, const char *kind, int index, int percent, int mib) {
    if (percent != GPU_NO_DATA)
        json_array_append_new(list, json_pack("{si si si}", kind, index, "percent", percent, "mib", mib));
}

// Keeps running sums for each run and node, so that single readings need not be stored. A job is credited only when all
// its GPUs on the node were read: otherwise it could pass for idle while an unread one is busy.
bool job_gpu_use_credit(Context *ctx, Id cluster_id, const char *node, GpuList gpus) {
    json_t *list = json_keep(ctx->arena, json_array());
    FOR_EACH (gpu, gpus) {
        add_reading(list, "gpu", gpu->index, gpu->utilisation, gpu->memory_used_mib);
        FOR_EACH (slice, gpu->slices)
            add_reading(list, "slice", slice->slurm_index, slice->activity, slice->memory_used_mib);
    }
    if (!json_array_size(list))
        return true;
    return db_run(
        ctx,
        "with held as ("
        "  select p.job_id, " RUN_START " as started_at, count(*), avg(r.percent) as mean, max(r.percent) as most,"
        "   max(r.mib) as mib from job_placements p join live_jobs j on (j.cluster_id, j.id) = (p.cluster_id, p.job_id)"
        "  join jsonb_to_recordset($3) r(gpu integer, slice integer, percent real, mib bigint)"
        "   on r.gpu = any(p.whole_gpus) or r.slice = any(p.slices)"
        "  where p.cluster_id = $1 and p.node = $2 and p.started_at is not null"
        "  group by 1, 2, p.devices having count(*) = p.devices)"
        " insert into job_gpu_use as old"
        "  (cluster_id, job_id, started_at, node, utilisation, peak_memory_mib, idle_since, read_at)"
        " select $1, job_id, started_at, $2, mean, case when mib >= 0 then mib end,"
        "  case when most < $5 then $4::timestamptz end, $4 from held"
        " on conflict (cluster_id, job_id, started_at, node) do update set utilisation = excluded.utilisation,"
        "  peak_memory_mib = greatest(old.peak_memory_mib, excluded.peak_memory_mib), read_at = excluded.read_at,"
        "  watched_gpu_seconds = old.watched_gpu_seconds + " GPUS_HELD " * " SECONDS_SINCE ","
        "  busy_gpu_seconds = old.busy_gpu_seconds + excluded.utilisation / 100 * " GPUS_HELD " * " SECONDS_SINCE ","
        "  idle_since = case when excluded.idle_since is not null and excluded.read_at <= old.read_at + " LONGEST_GAP
        "   then least(old.idle_since, excluded.idle_since) else excluded.idle_since end",
        PARAMS(DB_INT(cluster_id), node, json_print(ctx->arena, list), DB_TIME(ctx->now), DB_INT(GPU_BUSY_PERCENT)));
}

JobGpuUse job_gpu_use_get(Context *ctx, Id cluster_id, const Job *job) {
    Row row;
    if (!db_find(
            ctx,
            "select avg(utilisation) filter (where current) as latest, max(peak_memory_mib) as peak,"
            "  coalesce(100 * sum(busy_gpu_seconds) / nullif(sum(watched_gpu_seconds), 0), avg(utilisation)) as mean,"
            "  count(*) filter (where current) as reporting, count(idle_since) filter (where current) as idle,"
            "  max(idle_since) filter (where current) as idle_since"
            " from (select *, started_at = $5 and node = any($6) and " IS_CURRENT " as current from job_gpu_use u"
            "  where cluster_id = $1 and job_id = $2 and started_at between $3 and $5) known having count(*) > 0",
            PARAMS(DB_INT(cluster_id), job->id, DB_TIME(job->started_at), DB_TIME(ctx->now),
                   DB_TIME(job->resized_at ? job->resized_at : job->started_at), db_array(ctx->arena, job->nodes)),
            &row))
        return (JobGpuUse){.utilisation = -1};
    bool current = !job->ended_at && row_int(row, "reporting") == job->node_count;
    Time idle_since = current && row_int(row, "idle") == job->node_count ? row_time(row, "idle_since") : 0;
    return (JobGpuUse){.known = true,
                       .utilisation = current ? row_real(row, "latest") : -1,
                       .mean_utilisation = row_real(row, "mean"),
                       .peak_memory_mib = row_int(row, "peak"),
                       .idle_since = idle_since <= ctx->now - JOB_IDLE_MS ? idle_since : 0};
}

TextList job_gpu_use_idle(Context *ctx, Id cluster_id, JobList jobs) {
    TextList job_ids = {0};
    TextList arrays = {0};
    FOR_EACH (job, jobs) {
        if (job->folded.count && !job->ended_at)
            text_list_add(ctx->arena, &arrays, job->id);
        else if (job->gpus && text_equal(job->state, "RUNNING"))
            text_list_add(ctx->arena, &job_ids, job->id);
    }
    if (job_ids.count + arrays.count == 0)
        return job_ids;
    return db_texts(
        ctx,
        "select shown from (select id as shown, id from unnest($2::text[]) id union all"
        "  select first.id, task.id from live_jobs first join live_jobs task using (cluster_id, number)"
        "  where cluster_id = $1 and first.id = any($5) and task.ended_at is null and task.state = 'RUNNING') asked"
        " join live_jobs j on j.cluster_id = $1 and j.id = asked.id"
        " where j.node_count > 0 and j.node_count = (select count(*) from job_gpu_use u"
        "  where (u.cluster_id, u.job_id, u.started_at) = (j.cluster_id, j.id, " RUN_START ") and u.node = any(j.nodes)"
        "   and u.idle_since <= $3 and " IS_CURRENT ")",
        PARAMS(DB_INT(cluster_id), db_array(ctx->arena, job_ids), DB_TIME(ctx->now - JOB_IDLE_MS), DB_TIME(ctx->now),
               db_array(ctx->arena, arrays)));
}
