#include "model/repair/repair_record.h"

#include "db/db.h"

enum {
    CAUSE_LIMIT = 500,
    EVIDENCE_LIMIT = 16 * 1024,
};

static const char *const KINDS[] = {"gpu", "hardware", "check", "silence", "boot"};
static const char *const COURSES[] = {"repairing", "asking", "halted", "attention", "watching", "resolved"};
static const char *const PHASES[] = {"rescue", "reboot", "boot", "check", "return", "replace"};

Id repair_open(Context *ctx, Id node_id, const Symptom *symptom) {
    return db_int(ctx,
                  "with opened as (insert into incidents (cluster_id, node_id, machine_id, gpus, kind, cause, evidence,"
                  "   state, began_at, opened_at, phase_at, boot)"
                  "  select c.id, n.id, (select id from machines where node_id = n.id), p.gpus, $2, left($3, $7),"
                  "   left($4, $8), case c.auto_repair when 'on' then 'repairing' when 'ask' then 'asking'"
                  "   else 'watching' end, least($5::timestamptz, $6), $6, $6,"
                  "   (select boot from node_readings where node_id = n.id)"
                  "  from nodes n join clusters c on c.id = n.cluster_id join plans p on p.id = c.plan_id"
                  "  where n.id = $1 on conflict do nothing returning id, cause)"
                  " insert into incident_steps (incident_id, at, text) select id, $6, 'Noticed: ' || cause from opened"
                  " returning incident_id",
                  PARAMS(DB_INT(node_id), KINDS[symptom->kind], symptom->cause, text_or(symptom->evidence, ""),
                         DB_TIME(symptom->began_at), DB_TIME(ctx->now), DB_INT(CAUSE_LIMIT), DB_INT(EVIDENCE_LIMIT)));
}

TextList repairs_due(Context *ctx, TextList cluster_ids) {
    return db_texts(
        ctx,
        "select id from incidents i where due_at <= now() and cluster_id = any($1)"
        " and not exists (select from restore_checks where cluster_id = i.cluster_id)"
        " and not exists (select from head_swaps s join nodes n on n.id = s.node_id"
        "  where n.cluster_id = i.cluster_id and n.is_controller and s.finished_at is null) order by due_at",
        PARAMS(db_array(ctx->arena, cluster_ids)));
}

#define INDEX_OF(row, column, names) text_index(row_text(row, column), names, COUNT_OF(names))

Repair *repair_take_turn(Context *ctx, Id id) {
    Row row;
    if (!db_find(ctx,
                 "update incidents i set turn = turn + 1, due_at = now() + interval '5 s' from nodes n"
                 " where i.id = $1 and n.id = i.node_id returning i.*, n.name",
                 PARAMS(DB_INT(id)), &row))
        return NULL;
    db_set_fence(ctx->db, "select 1 from incidents where id = $1 and turn = $2 for no key update", id,
                 row_int(row, "turn"));
    Repair *repair = ARENA_NEW(ctx->arena, Repair);
    *repair = (Repair){.id = id,
                       .cluster_id = row_int(row, "cluster_id"),
                       .node_id = row_int(row, "node_id"),
                       .node = row_text(row, "name"),
                       .kind = (FaultKind)INDEX_OF(row, "kind", KINDS),
                       .cause = row_text(row, "cause"),
                       .course = (RepairCourse)INDEX_OF(row, "state", COURSES),
                       .note = row_text(row, "note"),
                       .phase = (RepairPhase)INDEX_OF(row, "phase", PHASES),
                       .boot = row_text(row, "boot"),
                       .operation_id = row_int(row, "operation_id"),
                       .began_at = row_time(row, "began_at"),
                       .opened_at = row_time(row, "opened_at"),
                       .drained_at = row_time(row, "drained_at"),
                       .approved_at = row_time(row, "approved_at"),
                       .phase_at = row_time(row, "phase_at"),
                       .power_cut_at = row_time(row, "power_cut_at"),
                       .cleared_at = row_time(row, "cleared_at"),
                       .looked_at = row_time(row, "looked_at")};
    return repair;
}

bool repair_end_turn(Context *ctx, const Repair *repair, int64_t pause_ms) {
    return db_run(ctx, "update incidents set due_at = now() + nullif($2, 0) * interval '1 ms' where id = $1",
                  PARAMS(DB_INT(repair->id), DB_INT(pause_ms)));
}

bool repair_log(Context *ctx, const Repair *repair, const char *step) {
    return db_run(ctx, "insert into incident_steps (incident_id, at, text, operation_id) values ($1, $2, $3, $4)",
                  PARAMS(DB_INT(repair->id), DB_TIME(clock_now()), step, DB_ID(repair->operation_id)));
}

// An admin may have approved since the turn began, and that must not be written over.
bool repair_save(Context *ctx, const Repair *repair, const char *step) {
    db_begin(ctx);
    db_run(ctx,
           "update incidents set kind = $2, phase = $5, boot = $6, operation_id = $7, drained_at = $8, phase_at = $9,"
           " power_cut_at = $10, cleared_at = $11, looked_at = $12,"
           " state = case when resolved_at is not null or date_trunc('milliseconds', approved_at)"
           "  > coalesce($13::timestamptz, '-infinity') + interval '1 ms' then state else $3 end,"
           " note = case when resolved_at is null then $4 end where id = $1",
           PARAMS(DB_INT(repair->id), KINDS[repair->kind], COURSES[repair->course], repair->note, PHASES[repair->phase],
                  repair->boot, DB_ID(repair->operation_id), DB_TIME(repair->drained_at), DB_TIME(repair->phase_at),
                  DB_TIME(repair->power_cut_at), DB_TIME(repair->cleared_at), DB_TIME(repair->looked_at),
                  DB_TIME(repair->approved_at)));
    if (step)
        repair_log(ctx, repair, step);
    return db_end(ctx);
}

bool repair_drop_approval(Context *ctx, Repair *repair) {
    repair->approved_at = 0;
    return db_run(ctx, "update incidents set approved_at = null where id = $1", PARAMS(DB_INT(repair->id)));
}

bool repair_add_evidence(Context *ctx, const Repair *repair, const char *evidence) {
    return text_is_empty(evidence) ||
           db_run(ctx,
                  "update incidents set evidence = left(concat_ws(E'\\n', nullif(evidence, ''), $2::text), $3)"
                  " where id = $1",
                  PARAMS(DB_INT(repair->id), evidence, DB_INT(EVIDENCE_LIMIT)));
}

bool repair_resolve(Context *ctx, Repair *repair, const char *outcome, const char *step) {
    repair->course = COURSE_RESOLVED;
    db_begin(ctx);
    db_run(ctx, "update incidents set state = 'resolved', outcome = $2, resolved_at = $3 where id = $1",
           PARAMS(DB_INT(repair->id), outcome, DB_TIME(clock_now())));
    repair_save(ctx, repair, step);
    return db_end(ctx);
}

bool repairs_resolve_in_ended_clusters(Context *ctx) {
    return db_run(ctx,
                  "with ended as (update incidents i set state = 'resolved', outcome = coalesce(outcome, 'removed'),"
                  "   resolved_at = coalesce(resolved_at, $1), note = null, due_at = null, turn = turn + 1"
                  "  from clusters c where c.id = i.cluster_id and c.status <> 'running' and due_at is not null"
                  "  returning i.id, resolved_at),"
                  " stopped as (update incident_jobs set fate = 'ended', stopped_at = $1, is_settled = true"
                  "  where fate = 'running' and incident_id in (select id from ended))"
                  " insert into incident_steps (incident_id, at, text)"
                  " select id, $1, 'The cluster was shut down' from ended where resolved_at = $1",
                  PARAMS(DB_TIME(ctx->now)));
}

bool repairs_are_open(Context *ctx) {
    return db_exists(ctx, "select from incidents where due_at is not null limit 1", NO_PARAMS);
}

bool repair_keeps_drain(Context *ctx, Id node_id) {
    return db_exists(ctx, "select from incidents where node_id = $1 and resolved_at is null and phase <> 'return'",
                     PARAMS(DB_INT(node_id)));
}

bool repair_is_under_way(Context *ctx, Id node_id) {
    return db_exists(ctx, "select from incidents where node_id = $1 and state = 'repairing'", PARAMS(DB_INT(node_id)));
}
