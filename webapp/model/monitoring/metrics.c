#include "model/monitoring/metrics.h"

// Each query goes on from here, and gives further `labels` and a `value`. `shown` has the live clusters' own labels.
static const char VISIBLE[] =
    "with projects as (select * from projects p where $2 or exists ("
    "  select from project_roles where project_id = p.id and user_id = $1)),"
    " shown as (select c.*, plans.simulated, array['project', p.name, 'cluster', c.name] as labels"
    "  from clusters c join projects p on p.id = c.project_id join plans on plans.id = c.plan_id"
    "  where c.status not in ('terminated', 'deleted')),"
    " answering as (select c.* from shown c join snapshots s on s.cluster_id = c.id"
    "  where s.source = 'controller' and s.fault is null and s.taken_at > now() - interval '90 s'),"
    " watched as (select n.id, c.simulated, c.labels || array['node', n.name] as labels, r.* from shown c"
    "  join nodes n on n.cluster_id = c.id and n.released_at is null left join node_readings r on r.node_id = n.id),"
    " fresh as (select * from watched where fault is null and read_at > now() - interval '90 s'),"
    " devices as (select n.labels || array['gpu', g.index::text, 'simulated', n.simulated::text] as labels, g.*"
    "  from fresh n join gpus g on g.node_id = n.id)"
    " select * from (%s) samples (labels, value) where value is not null";

#define OF_WORKERS(sum)                                                                                                \
    "select labels, " sum " from answering c join slurm_nodes n on n.cluster_id = c.id group by labels"

static const struct {
    const char *name;
    const char *help;
    const char *sql;
} GAUGES[] = {
    {"cluster_status", "1 for the status that a live cluster has.",
     "select labels || array['status', status], 1 from shown"},
    {"cluster_workers", "Workers that the cluster should have.", "select labels, workers from shown"},
    {"controller_up", "Whether slurmctld answers.",
     "select labels, (id in (select id from answering))::integer from shown where status = 'running'"},
    {"snapshot_age_seconds", "Age of the last good data from Slurm.",
     "select labels || array['source', source], extract(epoch from now() - taken_at) from shown c join snapshots on cluster_id = c.id"},
    {"cluster_nodes", "Workers by their state in Slurm.",
     "select labels || array['state', state], count(*) from answering c join slurm_nodes on cluster_id = c.id group by 1"},
    {"cluster_gpus", "GPUs that Slurm knows.", OF_WORKERS("sum(gpus)")},
    {"cluster_gpus_allocated", "GPUs that jobs hold.", OF_WORKERS("sum(gpus_used)")},
    {"queue_jobs", "Jobs in the queue, counted by array task, in each partition that they wait in.",
     "select labels || array['partition', partition, 'state', state], tasks from answering c, lateral ("
     " select wanted as partition, state, sum(tasks) as tasks"
     " from live_job_counts, unnest(string_to_array(partition, ',')) wanted where cluster_id = c.id"
     " group by 1, 2 order by 3 desc, 1, 2 limit 500) largest"},
    {"incidents_open", "Incidents that are not resolved, by state.",
     "select labels || array['state', wanted], (select count(*) from incidents where cluster_id = c.id and state = wanted"
     " and resolved_at is null) from shown c, unnest('{repairing,asking,halted,attention,watching}'::text[]) wanted"},
    {"incidents_30d", "Incidents that were open at any time in the last 30 days, by kind.",
     "select labels || array['kind', kind], count(*) from shown c join incidents on cluster_id = c.id"
     " where coalesce(resolved_at, now()) > now() - interval '30 days' group by 1"},
    {"lost_gpu_seconds_30d", "GPU time that incidents cost in the last 30 days.",
     "select labels || array['simulated', simulated::text], (select round(coalesce(sum(gpu_seconds), 0))"
     " from incident_losses(c.id, now() - interval '30 days', now())) from shown c"},
    {"node_up", "Whether the node answers Drover.",
     "select labels, (id in (select id from fresh))::integer from watched"},
    {"node_disk_used_ratio", "How full the file system with Drover's state is.",
     "select labels, disk_used_mib::real / nullif(disk_total_mib, 0) from fresh"},
    {"node_hardware_xids", "Hardware XIDs since the node's last boot.",
     "select labels, (select count(*) from xids where node_id = n.id and boot = n.boot and severity = 'hardware')"
     " from fresh n where gpu_source is not null"},
    {"gpu_present", "0 for a GPU that has gone missing.", "select labels, present::integer from devices"},
    {"gpu_utilisation_ratio", "GPU utilisation.", "select labels, utilisation::real / 100 from devices"},
    {"gpu_memory_used_bytes", "GPU memory in use.", "select labels, memory_used_mib::bigint << 20 from devices"},
    {"gpu_memory_capacity_bytes", "GPU memory in all.", "select labels, memory_total_mib::bigint << 20 from devices"},
    {"gpu_temperature_celsius", "GPU temperature.", "select labels, temperature from devices"},
    {"gpu_power_watts", "GPU power draw.", "select labels, power_watts from devices"},
    {"operations_unfinished", "Operations by state. Operators only.",
     "select array['state', wanted], (select count(*) from operations where state = wanted and state in ('queued', 'running', 'waiting'))"
     " from unnest('{queued,running,waiting}'::text[]) wanted where $2"},
    {"operation_oldest_queued_seconds", "How long the oldest queued operation has waited. Operators only.",
     "select '{}'::text[], (select coalesce(extract(epoch from now() - min(created_at)), 0) from operations where state = 'queued') where $2"},
    {"database_connections", "Drover's connections to Postgres, by kind of process. Operators only.",
     "select array['process', application_name], count(*) from pg_stat_activity"
     " where $2 and datname = current_database() and application_name like 'drover_%' group by 1"},
    {"database_size_bytes", "Size of Drover's database. Operators only.",
     "select '{}'::text[], pg_database_size(current_database()) where $2"},
};

GaugeList metrics_read(Context *ctx, const User *user) {
    GaugeList gauges = {0};
    for (size_t i = 0; i < COUNT_OF(GAUGES); i++) {
        Gauge *gauge = LIST_PUSH(ctx->arena, &gauges);
        *gauge = (Gauge){.name = GAUGES[i].name, .help = GAUGES[i].help};
        Rows rows = db_query(ctx, text_format(ctx->arena, VISIBLE, GAUGES[i].sql),
                             PARAMS(DB_INT(user->id), DB_BOOL(user->is_operator)));
        FOR_EACH_ROW (row, rows)
            *LIST_PUSH(ctx->arena, &gauge->samples) = (Sample){row_texts(row, "labels"), row_text(row, "value")};
    }
    return gauges;
}
