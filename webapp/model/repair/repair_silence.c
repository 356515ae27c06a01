#include "model/repair/repair_silence.h"

#include "db/db.h"
#include "model/monitoring/watch.h"
#include "model/nodes/worker_guard.h"

// Long enough to sit out a link that renegotiates, and short enough to have the job running again in two minutes.
#define IS_DEAD                                                                                                        \
    "w.unanswered_since <= w.tried_at - interval '24 s' and w.tried_at > now() - interval '20 s'"                      \
    " and r.fault is not null and coalesce(r.read_at, '-infinity') <= now() - interval '50 s'"

// One that answers the controller is called less often, since each call leaves a line in slurmd's log.
#define FROM_SUSPECTS                                                                                                  \
    " from nodes n join node_readings r on r.node_id = n.id left join worker_calls w on w.node_id = n.id"              \
    " where r.fault is not null and n.is_worker and n.joined_at is not null and n.released_at is null"                 \
    " and (w.tried_at > now() - case when w.unanswered_since is null and w.tried_at > r.read_at"                       \
    "  then interval '15 s' else interval '4 s' end) is not true"

enum {
    SLURM_PATIENCE_MS = 5 * MINUTE_MS
};

TextList silence_clusters_to_ask(Context *ctx, TextList cluster_ids) {
    return db_texts(ctx, "select distinct n.cluster_id" FROM_SUSPECTS " and n.cluster_id = any($1)",
                    PARAMS(db_array(ctx->arena, cluster_ids)));
}

// Calls count as one silence only while they follow each other closely, and the console has read nothing between.
TextList silence_take_suspects(Context *ctx, Id cluster_id) {
    return db_texts(
        ctx,
        "with suspects as (select n.id, n.name, case when w.tried_at > now() - interval '20 s'"
        "   and (r.read_at > w.unanswered_since) is not true then w.unanswered_since end as since" FROM_SUSPECTS
        "   and n.cluster_id = $1),"
        " called as (insert into worker_calls select id, now(), since from suspects on conflict (node_id)"
        "  do update set tried_at = now(), unanswered_since = excluded.unanswered_since)"
        " select name from suspects",
        PARAMS(DB_INT(cluster_id)));
}

static bool has_flag(const Worker *worker, const char *flag) {
    return worker->slurm && text_list_has(worker->slurm->state.flags, flag);
}

// Somebody else has taken it out of service, and may well have switched it off.
static bool is_anothers_business(Context *ctx, Id cluster_id, const Worker *worker) {
    static const char *const FLAGS[] = {"MAINTENANCE", "REBOOT_ISSUED", "POWERED_DOWN", "POWERING_DOWN", "POWERING_UP"};
    for (size_t i = 0; i < COUNT_OF(FLAGS); i++)
        if (has_flag(worker, FLAGS[i]))
            return true;
    return worker->slurm->is_held_by_person ||
           db_exists(ctx,
                     "select from operations where cluster_id = $1 and state in ('queued', 'running', 'waiting')"
                     " and (state = 'running' or parameters -> 'nodes' ? $2 or parameters ->> 'node' = $2)",
                     PARAMS(DB_INT(cluster_id), worker->name));
}

// Jobs on a silent worker are worth an incident whoever has it in hand, unless Drover itself is rebooting it.
static bool deserves_incident(Context *ctx, Id cluster_id, const Worker *worker) {
    if (!worker->slurm || worker->health == HEALTH_REBOOTING)
        return false;
    return slurm_node_placements(ctx, cluster_id, worker->name).count || !is_anothers_business(ctx, cluster_id, worker);
}

static void open_for_dead(Context *ctx, Id cluster_id, Row row) {
    const Worker *worker = worker_find(ctx, cluster_id, row_text(row, "name"));
    if (!worker || !deserves_incident(ctx, cluster_id, worker))
        return;
    Symptom symptom = {FAULT_SILENCE, "It answers neither the console nor the controller",
                       text_format(ctx->arena, "The console: %s\nThe controller has not reached slurmd since %s",
                                   row_text(row, "fault"), clock_iso(ctx->arena, row_time(row, "unanswered_since"))),
                       row_time(row, "began_at")};
    if (repair_open(ctx, worker->id, &symptom))
        watch_ask_refresh(ctx, cluster_id);
}

bool silence_record_calls(Context *ctx, Id cluster_id, TextList answered, TextList unanswered) {
    db_begin(ctx);
    db_run(ctx,
           "update worker_calls w set unanswered_since = case when n.name = any($3)"
           "  then coalesce(unanswered_since, tried_at) end from nodes n"
           " where n.id = w.node_id and n.cluster_id = $1 and n.name = any($2::text[] || $3::text[])",
           PARAMS(DB_INT(cluster_id), db_array(ctx->arena, answered), db_array(ctx->arena, unanswered)));
    Rows dead =
        db_query(ctx,
                 "select n.name, r.fault, w.unanswered_since,"
                 "  greatest(r.read_at, w.unanswered_since - interval '30 s') as began_at"
                 " from nodes n join node_readings r on r.node_id = n.id join worker_calls w on w.node_id = n.id"
                 " where n.cluster_id = $1 and n.released_at is null and " IS_DEAD
                 " and not exists (select from incidents where node_id = n.id and resolved_at is null)",
                 PARAMS(DB_INT(cluster_id)));
    FOR_EACH_ROW (row, dead)
        open_for_dead(ctx, cluster_id, row);
    return db_end(ctx);
}

Time silence_since(Context *ctx, Id node_id) {
    Row row;
    return db_find(ctx,
                   "select greatest(r.read_at, w.unanswered_since - interval '30 s') as since"
                   " from worker_calls w join node_readings r using (node_id) where node_id = $1 and " IS_DEAD,
                   PARAMS(DB_INT(node_id)), &row)
               ? row_time(row, "since")
               : 0;
}

static bool has_timed_out(const Worker *worker) {
    return has_flag(worker, "NOT_RESPONDING") && text_equal(worker->slurm->state.base, "DOWN");
}

bool silence_notice_time_out(Context *ctx, Id cluster_id, const Worker *worker) {
    // One that has just booted is on its way back.
    if (!has_timed_out(worker) || ctx->now - worker->booted_at < SLURM_PATIENCE_MS ||
        !text_ends_with(worker->slurm->reason, "Not responding") || !deserves_incident(ctx, cluster_id, worker))
        return !failed(ctx);
    repair_open(ctx, worker->id,
                &(Symptom){FAULT_SILENCE, "It answers the console, but Slurm has set it down as not responding",
                           .began_at = ctx->now - SLURM_PATIENCE_MS});
    return !failed(ctx);
}
