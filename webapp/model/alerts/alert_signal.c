#include "model/alerts/alert_signal.h"

#include "db/db.h"
#include "model/billing/credit.h"
#include "model/clusters/controller_copy.h"
#include "model/monitoring/snapshot.h"
#include "model/nodes/worker_guard.h"
#include "slurm/reservation.h"

enum {
    SNAPSHOT_STALE_MS = 3 * MINUTE_MS,
    MONTH_MINUTES = 30 * 24 * 60,
    YEAR_HOURS = 365 * 24,
};

static void note(Context *ctx, Observation *seen, const char *subject, const char *summary) {
    *LIST_PUSH(ctx->arena, &seen->findings) = (Finding){.subject = subject, .summary = summary};
}

static Observation observe_rows(Context *ctx, const char *sql, DbParams params) {
    Observation seen = {0};
    Rows rows = db_query(ctx, sql, params);
    FOR_EACH_ROW (row, rows)
        note(ctx, &seen, row_text(row, "subject"), row_text(row, "summary"));
    return seen;
}

static WorkerList workers_of(Context *ctx, SignalScope *scope) {
    if (!scope->has_workers)
        scope->workers = worker_list(ctx, scope->cluster_id);
    scope->has_workers = true;
    return scope->workers;
}

static bool controller_is_heard(Context *ctx, const SignalScope *scope) {
    Snapshot snapshot = snapshot_get(ctx, scope->cluster_id, SOURCE_CONTROLLER);
    return snapshot.taken_at && !snapshot.fault && snapshot.age_ms < SNAPSHOT_STALE_MS;
}

static Observation observe_gpu_faults(Context *ctx, SignalScope *scope, int threshold) {
    (void)threshold;
    Observation seen = {0};
    WorkerList workers = workers_of(ctx, scope);
    FOR_EACH (worker, workers)
        if (!worker->gpus_are_sound)
            *LIST_PUSH(ctx->arena, &seen.findings) =
                (Finding){.subject = worker->name,
                          .summary = worker->fresh && worker->gpu_fault_is_certain ? worker->gpu_fault : NULL,
                          .parts = (int)worker->gpu_faults.count};
    return seen;
}

static Observation observe_temperatures(Context *ctx, SignalScope *scope, int threshold) {
    Observation seen = {0};
    WorkerList workers = workers_of(ctx, scope);
    FOR_EACH (worker, workers) {
        TextList hot = {0};
        bool unknown = worker->overall.temperature < 0;
        FOR_EACH (device, worker->gpus) {
            unknown |= device->present && device->gpu.temperature < 0;
            if (device->gpu.temperature >= threshold)
                text_list_format(ctx->arena, &hot, "GPU %d is at %d °C", device->gpu.index, device->gpu.temperature);
        }
        if (hot.count || unknown)
            note(ctx, &seen, worker->name, hot.count ? text_join(ctx->arena, hot, "; ") : NULL);
    }
    return seen;
}

// For a fault that opens no incident, such as a hung mount. Faults of hardware come first among a worker's.
static bool has_drained_itself(const Worker *worker) {
    return worker->fresh && text_starts_with(worker->slurm->reason, REASON_HEALTH) && worker->node_faults.count &&
           !worker->node_faults.items[0].is_hardware;
}

// Slurm speaks for the workers. Of the other nodes there is only whether they answer the console.
static Observation observe_nodes(Context *ctx, SignalScope *scope, int threshold) {
    (void)threshold;
    Observation seen = observe_rows(ctx,
                                    "select n.name as subject, 'It does not answer the console: ' || r.fault as summary"
                                    " from nodes n left join node_readings r on r.node_id = n.id"
                                    " where n.cluster_id = $1 and not n.is_worker and n.released_at is null"
                                    "  and (r.fault is not null or r.read_at is null or r.read_at < $2)",
                                    PARAMS(DB_INT(scope->cluster_id), DB_TIME(ctx->now - READING_STALE_MS)));
    bool heard = controller_is_heard(ctx, scope);
    WorkerList workers = workers_of(ctx, scope);
    FOR_EACH (worker, workers) {
        if (!heard || !worker->slurm || worker->health == HEALTH_REBOOTING)
            note(ctx, &seen, worker->name, NULL);
        else if (text_equal(worker->slurm->state.base, "DOWN"))
            note(ctx, &seen, worker->name,
                 text_format(ctx->arena, "Slurm has it down: %s", text_or(worker->slurm->reason, "no reason given")));
        else if (text_list_has(worker->slurm->state.flags, "NOT_RESPONDING"))
            note(ctx, &seen, worker->name, "It does not respond to Slurm");
        else if (has_drained_itself(worker))
            note(ctx, &seen, worker->name,
                 text_format(ctx->arena, "It has drained itself: %s", worker->node_faults.items[0].what));
    }
    return seen;
}

static Observation observe_controller(Context *ctx, SignalScope *scope, int threshold) {
    (void)threshold;
    Observation seen =
        observe_rows(ctx,
                     "select 'controller' as subject, 'It does not answer: ' || fault as summary from snapshots"
                     " where cluster_id = $1 and source = 'controller' and fault is not null and tried_at > $2",
                     PARAMS(DB_INT(scope->cluster_id), DB_TIME(ctx->now - SNAPSHOT_STALE_MS)));
    seen.blind = !seen.findings.count && !controller_is_heard(ctx, scope);
    return seen;
}

// A controller that does not answer has an alert of its own.
static Observation observe_copy(Context *ctx, SignalScope *scope, int threshold) {
    (void)threshold;
    Observation seen = {.blind = !controller_is_heard(ctx, scope)};
    ControllerCopy copy = controller_copy_find(ctx, scope->cluster_id);
    if (!seen.blind && (copy.is_stale || copy.fault))
        note(ctx, &seen, "controller", text_or(copy.fault, "Its copy has not been renewed for two minutes"));
    return seen;
}

// A job that is idle, but not yet for long enough, is reported as unknown and not as well. Its idle time starts anew
// after a gap in the readings, and that must not resolve its alert.
static Observation observe_idle_jobs(Context *ctx, SignalScope *scope, int threshold) {
    if (!controller_is_heard(ctx, scope))
        return (Observation){.blind = true};
    return observe_rows(
        ctx,
        "select 'job ' || j.id as subject, case when count(u.node) = j.node_count and max(u.idle_since) <= $3 then"
        "  format('%s of %s has left its %s idle since %s UTC', j.name, j.user_name,"
        "   case j.gpus when 1 then 'GPU' else j.gpus || ' GPUs' end,"
        "   to_char(max(u.idle_since) at time zone 'UTC', 'YYYY-MM-DD HH24:MI')) end as summary"
        " from live_jobs j left join job_gpu_use u on (u.cluster_id, u.job_id, u.started_at) ="
        "  (j.cluster_id, j.id, coalesce(j.resized_at, j.started_at)) and u.read_at > $2"
        " where j.cluster_id = $1 and j.state = 'RUNNING' and j.ended_at is null and j.gpus > 0"
        "  and j.partition is distinct from '" CHECK_JOB_NAME "'"
        " group by j.cluster_id, j.id having count(u.idle_since) = count(u.node) order by j.gpus desc, j.number, j.part",
        PARAMS(DB_INT(scope->cluster_id), DB_TIME(ctx->now - READING_STALE_MS),
               DB_TIME(ctx->now - (Time)threshold * MINUTE_MS)));
}

// The subject is the partition, so that a long queue is one alert. Jobs that wait by their owner's wish do not count.
static Observation observe_pending_jobs(Context *ctx, SignalScope *scope, int threshold) {
    if (!controller_is_heard(ctx, scope))
        return (Observation){.blind = true};
    return observe_rows(
        ctx,
        "select 'partition ' || wanted as subject, format('%s waited over %s min; the oldest is %s',"
        "  case sum(tasks) when 1 then '1 job has' else sum(tasks) || ' jobs have' end, $3::integer,"
        "  (array_agg(concat(id, ' (' || reason || ')') order by submitted_at, number, part))[1]) as summary"
        " from live_jobs, unnest(string_to_array(partition, ',')) wanted"
        " where cluster_id = $1 and state = 'PENDING' and ended_at is null and submitted_at <= $2"
        "  and wanted <> '" CHECK_JOB_NAME "'"
        "  and coalesce(reason, '') not in ('JobHeldUser', 'BeginTime', 'Dependency', 'JobArrayTaskLimit')"
        " group by wanted order by wanted",
        PARAMS(DB_INT(scope->cluster_id), DB_TIME(ctx->now - (Time)threshold * MINUTE_MS), DB_INT(threshold)));
}

// A volume is one subject, however many nodes mount it.
static Observation observe_space(Context *ctx, SignalScope *scope, int threshold) {
    return observe_rows(
        ctx,
        "with seen as (select n.id, n.name, r.disk_used_mib, r.disk_total_mib, r.fault is null and r.read_at > $2 as fresh"
        "  from nodes n left join node_readings r on r.node_id = n.id where n.cluster_id = $1 and n.released_at is null),"
        " spaces as (select 1 as rank, 'volume ' || v.mount_path as subject,"
        "   max(100 * m.used_mib / nullif(m.total_mib, 0)) as percent from cluster_volumes v"
        "   left join (seen join mount_readings m on m.node_id = seen.id and fresh and m.fault is null)"
        "    on m.path = v.mount_path where v.cluster_id = $1 group by v.mount_path"
        "  union all select 2, 'disk of ' || name,"
        "   case when fresh then 100 * disk_used_mib / nullif(disk_total_mib, 0) end from seen)"
        " select subject, 'It is ' || percent || '% full' as summary from spaces"
        " where percent is null or percent >= $3 order by rank, length(subject), subject",
        PARAMS(DB_INT(scope->cluster_id), DB_TIME(ctx->now - READING_STALE_MS), DB_INT(threshold)));
}

static Observation observe_operations(Context *ctx, SignalScope *scope, int threshold) {
    (void)threshold;
    return observe_rows(ctx,
                        "select 'operation ' || id as subject, concat(title, ' failed', ': ' || error) as summary"
                        " from operations o where cluster_id = $1 and state = 'failed' and finished_at > $2"
                        "  and parameters ->> 'occasion' is distinct from 'schedule'"
                        "  and not exists (select from operations where cluster_id = $1 and id > o.id"
                        "   and state = 'succeeded' and kind = o.kind"
                        "   and parameters -> 'node' is not distinct from o.parameters -> 'node') order by id",
                        PARAMS(DB_INT(scope->cluster_id), DB_TIME(ctx->now - DAY_MS)));
}

static Observation observe_credit(Context *ctx, SignalScope *scope, int threshold) {
    Observation seen = {0};
    Credit credit = credit_of(ctx, scope->project_id);
    // `lasts_ms` follows the present hourly rate. `low` also sees charges that have yet to start.
    if (credit.balance < 0 || (credit.low && threshold >= LOW_CREDIT_HOURS) ||
        (credit.lasts_ms >= 0 && credit.lasts_ms < (int64_t)threshold * HOUR_MS))
        note(ctx, &seen, "credit",
             text_format(ctx->arena, "The balance of %s will not cover the next %s",
                         money_format(ctx->arena, credit.balance, credit.currency),
                         text_count(ctx->arena, threshold, "hour")));
    return seen;
}

const AlertSignal ALERT_SIGNALS[] = {
    {"gpu_fault", "GPU or other hardware fault",
     "A worker has a hardware XID, lacks a GPU, cannot read its GPUs, or fails a check of its hardware.",
     .observe = observe_gpu_faults},
    {"node_down", "Node down",
     "A worker is silent or down, has booted under its jobs or has drained itself, or another node does not answer the console.",
     .observe = observe_nodes},
    {"controller_down", "Controller not answering", "Slurm's controller does not answer queries.",
     .observe = observe_controller},
    {"gpu_temperature", "GPU temperature", "A worker's hottest GPU is at the threshold or above.", "°C", 150, 85,
     .observe = observe_temperatures},
    {"gpu_idle", "GPUs allocated but idle", "All of a running job's GPUs have been idle for this long.", "min",
     MONTH_MINUTES, 30, .slow = true, .observe = observe_idle_jobs},
    {"job_pending", "Job pending too long", "A partition has jobs that were submitted this long ago and still wait.",
     "min", MONTH_MINUTES, 240, .slow = true, .observe = observe_pending_jobs},
    {"disk_full", "Disk or volume nearly full", "A node's disk or a mounted volume is at least this full.", "%", 100,
     90, .slow = true, .observe = observe_space},
    {"operation_failed", "Failed operation", "An operation failed in the last day, and has not succeeded since.",
     .in_any_life = true, .observe = observe_operations},
    {"low_credit", "Low credit", "The project's credit will not last this long. It needs no cluster.", "h", YEAR_HOURS,
     LOW_CREDIT_HOURS, .of_project = true, .slow = true, .observe = observe_credit},
    {"copy_stale", "Controller's copy out of date",
     "Drover cannot renew its copy of the controller's queue and accounting database.", .slow = true,
     .observe = observe_copy},
};
const size_t ALERT_SIGNAL_COUNT = COUNT_OF(ALERT_SIGNALS);

const AlertSignal *alert_signal_named(const char *name) {
    for (size_t i = 0; i < ALERT_SIGNAL_COUNT; i++)
        if (text_equal(name, ALERT_SIGNALS[i].name))
            return &ALERT_SIGNALS[i];
    return NULL;
}
