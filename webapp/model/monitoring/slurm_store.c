#include "model/monitoring/slurm_store.h"

#include "base/json.h"
#include "db/db.h"
#include "model/jobs/array_history.h"

enum {
    SUSPENDED_JOB_LIMIT = 2000 // their ids go on a command line
};

#define RUN_COLUMNS(row)                                                                                               \
    row "number," row "part," row "tasks," row "raw_id," row "name," row "user_name," row "uid," row "account," row    \
        "partition," row "qos," row "state," row "reason," row "exit_code," row "exit_signal," row "gpus," row         \
        "cpus," row "memory_mib," row "node_count," row "node_list," row "nodes," row "limit_minutes," row             \
        "submitted_at," row "started_at," row "ended_at," row "comment," row "work_dir," row "command," row            \
        "run_seconds," row "suspended_seconds"
#define LIVE_COLUMNS(row)                                                                                              \
    RUN_COLUMNS(row)                                                                                                   \
    "," row "output_pattern," row "expected_at," row "dependency," row "gpu_indices," row "reservation," row           \
    "required_nodes," row "features," row "restarts," row "error_pattern," row "batch_host," row "no_requeue," row     \
    "is_preempted," row "is_exclusive"

// Rows travel as one JSON array, which is built as text, so that only one row is a tree at a time.
static void add_row(Buffer *rows, json_t *row) {
    if (!row)
        return;
    buffer_add(rows, rows->size ? "," : "");
    buffer_add(rows, json_print(rows->arena, row));
    json_decref(row);
}

static const char *array_of(const Buffer *rows) {
    return text_format(rows->arena, "[%s]", buffer_text(rows));
}

static json_t *held_gpus(const Job *job) {
    json_t *held = job->held.count ? json_object() : json_null();
    for (size_t i = 0; i < job->held.count; i++) {
        json_t *gpus = json_array();
        for (size_t g = 0; g < job->held.items[i].gpus.count; g++)
            json_array_append_new(gpus, json_integer(job->held.items[i].gpus.items[g]));
        json_object_set_new(held, job->held.items[i].node, gpus);
    }
    return held;
}

static const char *job_rows(Arena *arena, JobList jobs) {
    Buffer rows = {.arena = arena};
    FOR_EACH (job, jobs)
        add_row(&rows,
                json_pack("{ss sI sI si sI ss ss so ss* ss ss* ss ss* si si si si sI si ss* so so so so so so"
                          " ss* ss* ss* ss* ss* so ss* so ss* si ss* ss* so sI sb sb sb ss*}",
                          "id", job->id, "number", (json_int_t)job->number, "part", (json_int_t)job->part, "tasks",
                          job->tasks, "raw_id", (json_int_t)job->raw_id, "name", job->name, "user_name", job->user,
                          "uid", job->uid < 0 ? json_null() : json_integer(job->uid), "account", job->account,
                          "partition", job->partition, "qos", job->qos, "state", job->state, "reason", job->reason,
                          "exit_code", job->exit_code, "exit_signal", job->exit_signal, "gpus", job->gpus, "cpus",
                          job->cpus, "memory_mib", (json_int_t)job->memory_mib, "node_count", job->node_count,
                          "node_list", job->node_list, "nodes", json_texts(job->nodes), "limit_minutes",
                          job->limit_minutes ? json_integer(job->limit_minutes) : json_null(), "submitted_at",
                          json_time(job->submitted_at), "started_at", json_time(job->started_at), "ended_at",
                          json_time(job->ended_at), "expected_at", json_time(job->expected_at), "comment", job->comment,
                          "work_dir", job->work_dir, "command", job->command, "output_pattern", job->output_pattern,
                          "dependency", job->dependency, "gpu_indices", held_gpus(job), "reservation", job->reservation,
                          "required_nodes", json_texts(job->required_nodes), "features", job->features, "restarts",
                          job->restarts, "error_pattern", job->error_pattern, "batch_host", job->batch_host,
                          "run_seconds", job->run_seconds < 0 ? json_null() : json_integer(job->run_seconds),
                          "suspended_seconds", (json_int_t)job->suspended_seconds, "no_requeue", job->no_requeue,
                          "is_preempted", job->is_preempted, "is_exclusive", job->is_exclusive, "task_list",
                          job->task_list));
    return array_of(&rows);
}

static json_t *node_row(Arena *arena, const ReportedNode *node) {
#define SETTING(key) slurm_setting(arena, node->settings, key)
#define NUMBER(key) (int)slurm_number(SETTING(key), INT32_MAX)
    GresCount gres = slurm_gres(arena, SETTING("Gres"));
    GresCount used = slurm_gres(arena, SETTING("GresUsed"));
    return json_pack("{ss ss ss* ss* so si si si si si si si so so so}", "name", text_or(SETTING("NodeName"), ""),
                     "state", text_or(SETTING("State"), "UNKNOWN"), "reason", node->reason, "reason_by",
                     node->reason_by, "reason_at", json_time(node->reason_at), "cpus", NUMBER("CPUTot"), "cpus_used",
                     NUMBER("CPUAlloc"), "memory_mib", NUMBER("RealMemory"), "memory_used_mib", NUMBER("AllocMem"),
                     "gpus", gres.gpus + gres.mig_slices, "gpus_used", used.gpus + used.mig_slices, "mig_slices",
                     gres.mig_slices, "booted_at", json_time(slurm_time(SETTING("BootTime"))), "partitions",
                     json_texts(text_split(arena, SETTING("Partitions"), ',')), "features",
                     json_texts(text_split(arena, SETTING("AvailableFeatures"), ',')));
#undef NUMBER
#undef SETTING
}

// Deletes the rows that differ from the report and inserts the missing ones, so unchanged nodes cost no write.
static void store_nodes(Context *ctx, const char *cluster, const SlurmReport *report) {
    Buffer rows = {.arena = ctx->arena};
    for (size_t i = 0; i < report->nodes.count; i++)
        add_row(&rows, node_row(ctx->arena, &report->nodes.items[i]));
    db_run(ctx,
           "delete from slurm_nodes n where cluster_id = $1 and to_jsonb(n) - 'cluster_id' not in"
           " (select to_jsonb(r) - 'cluster_id' from json_populate_recordset(null::slurm_nodes, $2) r)",
           PARAMS(cluster, array_of(&rows)));
    db_run(ctx,
           "insert into slurm_nodes select $1, name, state, reason, reason_by, reason_at, cpus, cpus_used, memory_mib,"
           "  memory_used_mib, gpus, gpus_used, mig_slices, booted_at, partitions, features"
           " from json_populate_recordset(null::slurm_nodes, $2) where length(name) between 1 and 255"
           " on conflict do nothing",
           PARAMS(cluster, array_of(&rows)));
}

static void store_partitions(Context *ctx, const char *cluster, LivePartitionList partitions) {
    Buffer rows = {.arena = ctx->arena};
    FOR_EACH (partition, partitions)
        add_row(&rows, json_pack("{ss ss}", "name", partition->name, "settings", partition->settings));
    db_run(ctx, "delete from slurm_partitions where cluster_id = $1", PARAMS(cluster));
    db_run(
        ctx,
        "insert into slurm_partitions select $1, name, settings from json_populate_recordset(null::slurm_partitions, $2)"
        " where length(name) between 1 and 255 on conflict do nothing",
        PARAMS(cluster, array_of(&rows)));
}

static void store_reservations(Context *ctx, const char *cluster, ReservationList reservations) {
    Buffer rows = {.arena = ctx->arena};
    FOR_EACH (one, reservations)
        add_row(&rows, json_pack("{ss so so sb ss* so so so so so}", "name", one->name, "starts_at",
                                 json_time(one->starts_at), "ends_at", json_time(one->ends_at), "active", one->active,
                                 "node_list", one->node_list, "nodes", json_texts(one->nodes), "flags",
                                 json_texts(one->flags), "users", json_texts(one->users), "groups",
                                 json_texts(one->groups), "accounts", json_texts(one->accounts)));
    db_run(ctx, "delete from slurm_reservations where cluster_id = $1", PARAMS(cluster));
    db_run(ctx,
           "insert into slurm_reservations"
           " select $1, name, starts_at, ends_at, active, node_list, nodes, flags, users, groups, accounts"
           " from json_populate_recordset(null::slurm_reservations, $2) where length(name) between 1 and 255"
           " on conflict do nothing",
           PARAMS(cluster, array_of(&rows)));
}

static void store_limits(Context *ctx, const char *cluster, const Policy *policy) {
    Buffer rows = {.arena = ctx->arena};
    FOR_EACH (limit, policy->limits)
        add_row(&rows,
                json_pack("{sb ss ss ss ss ss}", "is_qos", limit->is_qos, "holder", limit->holder, "user_name",
                          limit->user, "name", limit->name, "value", limit->value, "partition", limit->partition));
    db_run(ctx, "delete from slurm_limits where cluster_id = $1", PARAMS(cluster));
    db_run(ctx,
           "insert into slurm_limits select $1, is_qos, holder, user_name, name, value, partition"
           " from json_populate_recordset(null::slurm_limits, $2)",
           PARAMS(cluster, array_of(&rows)));
}

// Takes rows out of the queue. While accounting is away, the controller's word is all that there is of a run that has
// ended, so the history gets it until accounting has its own. That may have another name: see `drop_renamed`.
// `params` begins with the cluster.
static void retire(Context *ctx, const char *condition, DbParams params) {
    // The history has a resized job's earlier parts already.
    db_run(ctx,
           text_format(ctx->arena,
                       "update live_jobs set submitted_at = resized_at, started_at = resized_at, run_seconds = null,"
                       " suspended_seconds = 0 where cluster_id = $1 and resized_at is not null and %s",
                       condition),
           params);
    const char *columns =
        "cluster_id, id, output_pattern, error_pattern, batch_host, submitted_name, name_at_start, " RUN_COLUMNS("");
    TextList never_started = db_texts(
        ctx,
        text_format(ctx->arena,
                    "with gone as (delete from live_jobs where cluster_id = $1 and %s returning *),"
                    " kept as (insert into finished_jobs (%s) select %s from gone where ended_at is not null"
                    "  and (select coalesce(sum(rows), 0) from finished_job_counts where cluster_id = $1) <= %d"
                    "  and not exists (select from finished_jobs f where f.cluster_id = $1 and f.id = gone.raw_id::text"
                    "   and f.submitted_at = gone.submitted_at and gone.started_at is null"
                    "   and (gone.raw_id <> gone.number or strpos(gone.id, '_') = 0))"
                    "  on conflict do nothing returning number, started_at)"
                    " select distinct number from kept where started_at is null",
                    condition, columns, columns, STORE_FINISHED_JOB_LIMIT),
        params);
    array_history_settle(ctx, params.values[0], never_started);
}

// Slurm keeps no record of a waiting task that is cancelled apart from its array: it only leaves the queue. One that
// has run would stay there for five minutes, so after a longer gap in the snapshots nothing is known.
static void retire_gone(Context *ctx, const char *condition, DbParams params) {
    db_run(ctx,
           text_format(ctx->arena,
                       "update live_jobs set state = 'CANCELLED', reason = null,"
                       " ended_at = greatest(submitted_at, date_trunc('second', now()))"
                       " where cluster_id = $1 and %s and state = 'PENDING' and strpos(id, '_') > 0 and raw_id = number"
                       " and not exists (select from snapshots where cluster_id = $1 and source = 'controller'"
                       "  and taken_at < now() - interval '4 minutes')",
                       condition),
           params);
    retire(ctx, condition, params);
}

// The whole queue comes in pieces, in the order of its ids. A stored job whose id lies in this piece's range, and that
// the piece does not have, has left the queue.
static void drop_skipped(Context *ctx, const char *cluster, const char *after, const SlurmReport *report) {
    TextList ids = {0};
    FOR_EACH (job, report->jobs)
        text_list_add(ctx->arena, &ids, job->id);
    const char *last = !report->more ? "~" : ids.count ? ids.items[ids.count - 1] : after; // "~" follows every id
    retire_gone(ctx, "id > $2 and id <= $3 and id not in (select unnest($4::text[]))",
                PARAMS(cluster, after, last, db_array(ctx->arena, ids)));
}

// Accounting may not know where a job wrote, and alters quotes in its texts. So these pass from the queue to the
// history, whichever hears first: to the same run, and to the one that it was requeued from. Only accounting gives a
// job a new submit time when it is resized.
static void complete_runs(Context *ctx, const char *cluster, JobList jobs) {
#define FROM_QUEUED_RUN                                                                                                \
    "l.output_pattern, l.error_pattern, l.name, l.comment, coalesce(f.submitted_name, l.submitted_name),"              \
    " coalesce(f.name_at_start, l.name_at_start), case when f.started_at = l.started_at then l.batch_host else f.batch_host end"
    TextList ids = {0};
    FOR_EACH (job, jobs)
        if (job->ended_at)
            text_list_add(ctx->arena, &ids, job->id);
    if (ids.count)
        db_run(
            ctx,
            "update finished_jobs f set (output_pattern, error_pattern, name, comment, submitted_name, name_at_start, batch_host)"
            " = (" FROM_QUEUED_RUN ")"
            " from live_jobs l where f.cluster_id = $1 and f.id = any($2) and l.cluster_id = $1 and l.id = f.id"
            "  and (f.submitted_at between l.submitted_at and coalesce(l.ended_at, l.submitted_at)"
            "   or run_continues(f.state, f.user_name, f.ended_at, l.user_name, l.submitted_at) and f.submitted_at ="
            "    (select max(submitted_at) from finished_jobs where cluster_id = $1 and id = l.id and submitted_at < l.submitted_at))"
            "  and (f.output_pattern, f.error_pattern, f.name, f.comment, f.submitted_name, f.name_at_start, f.batch_host)"
            "   is distinct from (" FROM_QUEUED_RUN ")",
            PARAMS(cluster, db_array(ctx->arena, ids)));
#undef FROM_QUEUED_RUN
}

// Moves a run out of the queue before the next one with its id overwrites it. A new submit time means the job's next
// run, or another job. Slurm counts a requeue at once but renews that time only when the nodes are clear; until then it
// gives the present as the job's start.
static void retire_replaced(Context *ctx, const char *cluster, JobList jobs) {
    Buffer rows = {.arena = ctx->arena};
    FOR_EACH (job, jobs)
        add_row(&rows, json_pack("{ss so so si}", "id", job->id, "submitted_at", json_time(job->submitted_at),
                                 "started_at", json_time(job->started_at), "restarts", job->restarts));
    TextList replaced = db_texts(
        ctx,
        "with replaced as (select l.id, l.started_at is not null and r.restarts = l.restarts + 1 as requeued,"
        "   case when l.submitted_at = r.submitted_at then r.started_at else r.submitted_at end as at"
        "  from json_to_recordset($2) r (id text, submitted_at timestamptz, started_at timestamptz, restarts integer),"
        "   lateral (select * from live_jobs where cluster_id = $1 and id = r.id limit 1) l"
        "  where (l.submitted_at, l.restarts) <> (r.submitted_at, r.restarts)),"
        " ended as (update live_jobs l set state = 'REQUEUED', reason = null, ended_at = coalesce(ended_at, r.at)"
        "  from replaced r where l.cluster_id = $1 and l.id = r.id and r.requeued)"
        " select id from replaced",
        PARAMS(cluster, array_of(&rows)));
    if (replaced.count)
        retire(ctx, "id = any($2)", PARAMS(cluster, db_array(ctx->arena, replaced)));
}

static void note_suspended(Context *ctx, const char *cluster, JobList jobs) {
    TextList ids = {0};
    FOR_EACH (job, jobs)
        if (text_equal(job->state, "SUSPENDED"))
            text_list_add(ctx->arena, &ids, job->id);
    if (ids.count)
        db_run(
            ctx,
            "with again as (update suspended_jobs set left_at = null where cluster_id = $1 and id = any($2) and left_at is not null)"
            " insert into suspended_jobs select cluster_id, id, started_at from live_jobs l"
            " where cluster_id = $1 and id = any($2) and started_at is not null"
            " and not exists (select from suspended_jobs where (cluster_id, id) = ($1, l.id))"
            " limit (select $3 - count(*) from suspended_jobs where cluster_id = $1)",
            PARAMS(cluster, db_array(ctx->arena, ids), DB_INT(SUSPENDED_JOB_LIMIT)));
}

static void store_queue(Context *ctx, const char *cluster, JobList jobs) {
    retire_replaced(ctx, cluster, jobs);
    db_run(ctx,
           "insert into live_jobs as old (cluster_id, id, " LIVE_COLUMNS(
               "") ")"
                   " select distinct on (id) $1::bigint, id, " LIVE_COLUMNS(
                       "") " from json_populate_recordset(null::live_jobs, $2)"
                           " on conflict (cluster_id, id) do update set (" LIVE_COLUMNS("") ") = (" LIVE_COLUMNS(
                               "excluded.") ")"
                                            " where (" LIVE_COLUMNS("old.") ") is distinct from (" LIVE_COLUMNS(
                                                "excluded.") ")",
           PARAMS(cluster, job_rows(ctx->arena, jobs)));
    note_suspended(ctx, cluster, jobs);
    // Ended jobs have no counter, and are bounded with the rest.
    if (db_exists(ctx, "select from live_jobs where cluster_id = $1 offset $2 limit 1",
                  PARAMS(cluster, DB_INT(STORE_LIVE_JOB_LIMIT))))
        fail(ctx, ERROR_TOO_LARGE, "The queue has more than %d jobs", STORE_LIVE_JOB_LIMIT);
}

// Keeps a run that never started from being in the history twice. Accounting may first show it under its bare number,
// and later under its name, or with another list of tasks.
static void drop_renamed(Context *ctx, const char *cluster, JobList jobs) {
    FOR_EACH (job, jobs) {
        if (!job->started_at && (job_is_task(job) || job_is_part(job)))
            db_run(ctx,
                   "delete from finished_jobs where cluster_id = $1 and id <> $2 and raw_id = $3 and submitted_at = $4"
                   " and started_at is null and (id = $3::text or id between $3 || '_[' and $3 || '_]')",
                   PARAMS(cluster, job->id, DB_INT(job->raw_id), DB_TIME(job->submitted_at)));
    }
}

// Accounting may also show a task or a part that has run under its bare number, until it hears which job that belongs
// to. That row goes when the named one comes, or the run would count twice.
static void drop_bare_numbers(Context *ctx, const char *cluster, JobList jobs) {
    Buffer rows = {.arena = ctx->arena};
    FOR_EACH (job, jobs)
        if (job->started_at && (job_is_task(job) || job_is_part(job)))
            add_row(&rows,
                    json_pack("{ss so}", "id", DB_INT(job->raw_id), "submitted_at", json_time(job->submitted_at)));
    if (rows.size)
        db_run(ctx,
               "delete from finished_jobs f using json_to_recordset($2) r (id text, submitted_at timestamptz)"
               " where f.cluster_id = $1 and f.id = r.id and f.submitted_at = r.submitted_at",
               PARAMS(cluster, array_of(&rows)));
}

// Where Slurm 22.05's accounting has heard only of a run's end, it has a record without a name or a partition. What the
// queue has told of that run is worth more.
static JobList without_known_stubs(Context *ctx, const char *cluster, JobList jobs) {
    JobList kept = {0};
    FOR_EACH (job, jobs)
        if (*job->partition ||
            !db_exists(
                ctx,
                "select from finished_jobs where cluster_id = $1 and ended_at = $2 and raw_id = $3 and submitted_at = $4",
                PARAMS(cluster, DB_TIME(job->ended_at), DB_INT(job->raw_id), DB_TIME(job->submitted_at))))
            *LIST_PUSH(ctx->arena, &kept) = *job;
    return kept;
}

// Where Slurm has dated a requeued run's end back to a suspension, the end that the queue showed stays. The run held
// its GPUs until then, and after a failure or a preemption only that time links it to the job's next run.
static void keep_ends_of_suspended(Context *ctx, const char *cluster, JobList jobs) {
    static const char *const STATES[] = {"REQUEUED", "NODE_FAIL", "BOOT_FAIL", "PREEMPTED"};
    TextList suspended = db_texts(ctx, "select id from suspended_jobs where cluster_id = $1", PARAMS(cluster));
    Row row;
    FOR_EACH (job, jobs)
        if (text_index(job->state, STATES, COUNT_OF(STATES)) >= 0 && text_list_has(suspended, job->id) &&
            db_find(ctx,
                    "select ended_at from finished_jobs"
                    " where cluster_id = $1 and id = $2 and submitted_at = $3 and ended_at > $4",
                    PARAMS(cluster, job->id, DB_TIME(job->submitted_at), DB_TIME(job->ended_at)), &row))
            job->ended_at = row_time(row, "ended_at");
}

static void store_runs(Context *ctx, const char *cluster, JobList reported) {
    JobList jobs = without_known_stubs(ctx, cluster, reported);
    keep_ends_of_suspended(ctx, cluster, jobs);
    drop_renamed(ctx, cluster, jobs);
    drop_bare_numbers(ctx, cluster, jobs);
    if (db_int(ctx, "select coalesce(sum(rows), 0) from finished_job_counts where cluster_id = $1", PARAMS(cluster)) >
        STORE_FINISHED_JOB_LIMIT)
        fail(ctx, ERROR_TOO_LARGE, "The history has more than %d jobs", STORE_FINISHED_JOB_LIMIT);
    db_run(
        ctx,
        "insert into finished_jobs as old (cluster_id, id, task_list, output_pattern, error_pattern, " RUN_COLUMNS(
            "") ")"
                " select distinct on (id, submitted_at) $1::bigint, id, task_list, output_pattern, error_pattern, " RUN_COLUMNS(
                    "") " from json_populate_recordset(null::finished_jobs, $2) where ended_at is not null"
                        " on conflict (cluster_id, id, submitted_at) do update set (" RUN_COLUMNS("") ") = (" RUN_COLUMNS(
                            "excluded.") ")"
                                         " where (" RUN_COLUMNS("old.") ") is distinct from (" RUN_COLUMNS(
                                             "excluded.") ")",
        PARAMS(cluster, job_rows(ctx->arena, jobs)));
    TextList arrays = {0};
    FOR_EACH (job, jobs)
        if (job_is_task(job) || !job->started_at)
            text_list_add(ctx->arena, &arrays, text_copy(ctx->arena, DB_INT(job->number)));
    array_history_settle(ctx, cluster, arrays);
}

// Only accounting tells when a job was resized, and it may do so before or after the queue has the job.
static void note_resizes(Context *ctx, const char *cluster, SnapshotSource source, JobList jobs) {
    TextList ids = {0};
    FOR_EACH (job, jobs)
        if (source == SOURCE_CONTROLLER ? job->started_at != 0 : text_equal(job->state, "RESIZING"))
            text_list_add(ctx->arena, &ids, job->id);
    if (ids.count)
        db_run(ctx,
               "update live_jobs j set resized_at = resized.at from ("
               "  select l.id, max(f.ended_at) as at from live_jobs l join finished_jobs f using (cluster_id, id)"
               "  where cluster_id = $1 and id = any($2) and f.state = 'RESIZING' and f.started_at >= l.started_at"
               "  group by 1) resized"
               " where j.cluster_id = $1 and j.id = resized.id and j.resized_at is distinct from resized.at",
               PARAMS(cluster, db_array(ctx->arena, ids)));
}

static void store_all(Context *ctx, const char *cluster, const StorePlace *place, const SlurmReport *report) {
    if (report->has_nodes)
        store_nodes(ctx, cluster, report);
    if (report->has_partitions)
        store_partitions(ctx, cluster, report->policy.partitions);
    if (report->has_reservations)
        store_reservations(ctx, cluster, report->reservations);
    if (report->has_limits)
        store_limits(ctx, cluster, &report->policy);
    if (place->after)
        drop_skipped(ctx, cluster, place->after, report);
    if (report->gone.count)
        retire_gone(ctx, "id = any($2)", PARAMS(cluster, db_array(ctx->arena, report->gone)));
    if (report->jobs.count)
        (place->source == SOURCE_CONTROLLER ? store_queue : store_runs)(ctx, cluster, report->jobs);
    complete_runs(ctx, cluster, report->jobs);
    note_resizes(ctx, cluster, place->source, report->jobs);
}

static bool lock_cluster(Context *ctx, const char *cluster) {
    return db_lock(ctx, text_format(ctx->arena, "slurm of %s", cluster));
}

// The controller's reports, accounting's reports and `slurm_store_close` all write the same rows, so they take turns.
// The status is checked under that lock, or a late report would put back the queue of a cluster that has been closed.
bool slurm_store_report(Context *ctx, const StorePlace *place, const SlurmReport *report) {
    const char *cluster = DB_INT(place->cluster_id);
    if (report->has_nodes || report->has_partitions || report->has_reservations || report->has_limits ||
        report->jobs.count || report->gone.count || place->after) {
        db_begin(ctx);
        lock_cluster(ctx, cluster);
        if (place->closing ||
            db_exists(ctx, "select from clusters where id = $1 and status in ('initializing', 'running')",
                      PARAMS(cluster)))
            store_all(ctx, cluster, place, report);
        db_end(ctx);
    }
    if (report->complete_until && !failed(ctx))
        db_run(ctx,
               "insert into accounting_marks select $1, $2 where not exists (select from accounting_marks"
               "  where cluster_id = $1 and read_until between $2::timestamptz - interval '1 minute' and $2)"
               " on conflict (cluster_id) do update set read_until = excluded.read_until",
               PARAMS(cluster, DB_TIME(report->complete_until)));
    return !failed(ctx);
}

// The first read starts half a day before the cluster was created, in case the controller's clock is behind.
Time slurm_store_unread_since(Context *ctx, Id cluster_id) {
    Row row;
    return db_find(ctx,
                   "select coalesce(m.read_until, c.created_at - interval '12 hours') as since from clusters c"
                   " left join accounting_marks m on m.cluster_id = c.id where c.id = $1",
                   PARAMS(DB_INT(cluster_id)), &row)
               ? row_time(row, "since")
               : 0;
}

TextList slurm_store_lately_suspended(Context *ctx, Id cluster_id) {
    DbParams cluster = PARAMS(DB_INT(cluster_id));
    if (!db_exists(ctx, "select from suspended_jobs where cluster_id = $1", cluster))
        return (TextList){0};
    db_begin(ctx);
    lock_cluster(ctx, cluster.values[0]);
    db_run(ctx,
           "delete from suspended_jobs where cluster_id = $1"
           " and left_at < (select read_until from accounting_marks where cluster_id = $1)",
           cluster);
    db_run(ctx,
           "update suspended_jobs s set left_at = now() where cluster_id = $1 and left_at is null and not exists ("
           " select from live_jobs where (cluster_id, id, state) = ($1, s.id, 'SUSPENDED') and ended_at is null)",
           cluster);
    TextList ids = db_texts(ctx,
                            "select id || '@' || extract(epoch from started_at)::bigint from suspended_jobs"
                            " where cluster_id = $1 and left_at is not null order by 1",
                            cluster);
    return db_end(ctx) ? ids : (TextList){0};
}

bool slurm_store_close(Context *ctx, Id cluster_id) {
    static const char *const PRESENT[] = {"live_job_counts", "slurm_nodes", "slurm_partitions", "slurm_reservations",
                                          "slurm_limits",    "snapshots",   "suspended_jobs"};
    const char *cluster = DB_INT(cluster_id);
    db_begin(ctx);
    lock_cluster(ctx, cluster);
    db_run(ctx,
           "update live_jobs set state = 'CANCELLED', reason = 'ClusterTerminated',"
           " ended_at = greatest(started_at, date_trunc('second', now()))"
           " where cluster_id = $1 and started_at is not null and ended_at is null",
           PARAMS(cluster));
    retire(ctx, "true", PARAMS(cluster));
    for (size_t i = 0; i < COUNT_OF(PRESENT); i++)
        db_run(ctx, text_format(ctx->arena, "delete from %s where cluster_id = $1", PRESENT[i]), PARAMS(cluster));
    return db_end(ctx);
}
