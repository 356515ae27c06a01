#include "model/monitoring/sampling.h"

#include "db/db.h"
#include "slurm/node_state.h"

#define MEAN(column, count) " " column " = mean_with(old." column ", old." count ", excluded." column "),"

// One statement samples every running cluster. `rollup` gives a row for each worker and, as node 0, one for its
// cluster. Each row is averaged into the current step of every tier, so nothing has to be rolled up later. Stale
// readings are left out, so a silent node makes a gap in a chart and not a zero.
static const char TAKE[] =
    "with workers as (select n.id, n.cluster_id, n.name from clusters c join nodes n on n.cluster_id = c.id"
    "  where c.status = 'running' and n.is_worker and n.released_at is null),"
    " of_gpus as (select w.cluster_id, coalesce(w.id, 0) as node_id, avg(utilisation) as utilisation,"
    "   avg(100.0 * g.memory_used_mib / nullif(g.memory_total_mib, 0)) as memory, avg(temperature) as temperature,"
    "   max(temperature) as hottest, avg(power_watts) as power"
    "  from workers w join node_readings r on r.node_id = w.id join gpus g on g.node_id = w.id"
    "  where r.fault is null and r.gpu_fault is null and r.read_at > $1::timestamptz - interval '30 s'"
    "  group by w.cluster_id, rollup (w.id)),"
    " of_slurm as (select w.cluster_id, coalesce(w.id, 0) as node_id, min(w.name) as name, sum(n.gpus_used) as gpus_allocated,"
    "   sum(n.gpus) as gpus, count(*) as nodes,"
    "   count(*) filter (where string_to_array(n.state, '+') <@ $2::text[]) as available"
    "  from workers w join snapshots s on s.cluster_id = w.cluster_id and s.source = 'controller'"
    "  left join slurm_nodes n on (n.cluster_id, n.name) = (w.cluster_id, w.name)"
    "  where s.fault is null and s.taken_at > $1::timestamptz - interval '60 s' group by w.cluster_id, rollup (w.id)),"
    " placed as (select cluster_id, node as name, count(*) as jobs from job_placements group by 1, 2),"
    " queued as (select cluster_id, sum(tasks) filter (where state = 'RUNNING') as running,"
    "   sum(tasks) filter (where state = 'PENDING') as pending from live_job_counts group by 1),"
    " taken as (select cluster_id, node_id, (g.node_id is not null)::integer as gpu_samples,"
    "   (s.node_id is not null)::integer as slurm_samples, utilisation, memory, temperature, hottest, power,"
    "   case when s.node_id = 0 then coalesce(running, 0) when s.node_id > 0 then coalesce(jobs, 0) end as jobs_running,"
    "   case when s.node_id = 0 then coalesce(pending, 0) end as jobs_pending,"
    "   available, nodes - available as unavailable, gpus_allocated, gpus"
    "  from of_gpus g full join of_slurm s using (cluster_id, node_id) left join placed using (cluster_id, name)"
    "  left join queued using (cluster_id))"
    " insert into samples as old select cluster_id, node_id, date_bin(step * interval '1 s', $1, 'epoch'), step,"
    "  gpu_samples, slurm_samples, utilisation, memory, temperature, hottest, power, jobs_running, jobs_pending,"
    "  available, unavailable, gpus_allocated, gpus from taken, sample_tiers order by 1, 2, 4"
    " on conflict (cluster_id, node_id, step, at) do update set"
    // clang-format off
    MEAN("utilisation", "gpu_samples") MEAN("memory", "gpu_samples") MEAN("temperature", "gpu_samples")
    MEAN("power", "gpu_samples") MEAN("jobs_running", "slurm_samples") MEAN("jobs_pending", "slurm_samples")
    MEAN("nodes_available", "slurm_samples") MEAN("nodes_unavailable", "slurm_samples")
    MEAN("gpus_allocated", "slurm_samples") MEAN("gpus", "slurm_samples")
    // clang-format on
    " hottest = greatest(old.hottest, excluded.hottest), gpu_samples = old.gpu_samples + excluded.gpu_samples,"
    " slurm_samples = old.slurm_samples + excluded.slurm_samples";

bool samples_take(Context *ctx) {
    return db_run(ctx, TAKE, PARAMS(DB_TIME(ctx->now), db_array(ctx->arena, node_state_schedulable_parts(ctx->arena))));
}

bool samples_expire(Context *ctx) {
    enum {
        BOOTS_KEPT = 200
    };
    db_run(ctx,
           "delete from samples s using sample_tiers t, clusters c where t.step = s.step and c.id = s.cluster_id"
           " and (s.at < $1::timestamptz - t.kept or c.status in ('terminated', 'deleted'))",
           PARAMS(DB_TIME(ctx->now)));
    return db_run(
        ctx,
        "delete from node_boots where (node_id, boot) in (select node_id, boot from (select node_id, boot,"
        " row_number() over (partition by node_id order by at desc) as age from node_boots) aged where age > $1)",
        PARAMS(DB_INT(BOOTS_KEPT)));
}
