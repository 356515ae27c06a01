#include "model/repair/incident.h"

#include "model/operations/output.h"

#define INCIDENTS_FROM                                                                                                 \
    " from incidents i join nodes n on n.id = i.node_id join clusters c on c.id = i.cluster_id"                        \
    " join projects p on p.id = c.project_id join plans on plans.id = c.plan_id"

#define SELECT_INCIDENTS                                                                                               \
    "select i.*, n.name as node, n.released_at is not null as node_is_gone, c.name as cluster,"                        \
    " c.status = 'deleted' as cluster_is_deleted, p.name as project, plans.simulated" INCIDENTS_FROM

// As in run_continues: a requeued job gets a new submit time as soon as its nodes are clear.
#define REQUEUED_AS_OF(submitted_at)                                                                                   \
    "(j.fate in ('requeued', 'restarted', 'held') and " submitted_at                                                   \
    " between j.started_at and j.stopped_at + interval '10 minutes')"

static Incident *incident_among(IncidentList incidents, Id id) {
    FOR_EACH (incident, incidents)
        if (incident->id == id)
            return incident;
    return NULL;
}

static void add_jobs(Context *ctx, IncidentList incidents, const char *ids) {
    Rows rows = db_query(
        ctx,
        "select j.*, (select max(run.submitted_at) from ("
        "  select id, user_name, submitted_at, started_at from live_jobs where cluster_id = i.cluster_id union all"
        "  select id, user_name, submitted_at, started_at from finished_jobs where cluster_id = i.cluster_id) run"
        "  where (run.id, run.user_name) = (j.job_id, j.user_name) and (run.started_at in (j.started_at, j.restarted_at)"
        "   or " REQUEUED_AS_OF(
            "run.submitted_at") ")) as submitted_at"
                                " from incident_jobs j join incidents i on i.id = j.incident_id where i.id = any($1) and j.is_hit"
                                " order by j.started_at, length(j.job_id), j.job_id",
        PARAMS(ids));
    FOR_EACH_ROW (row, rows) {
        Incident *incident = incident_among(incidents, row_int(row, "incident_id"));
        *LIST_PUSH(ctx->arena, &incident->jobs) = (HitJob){
            .id = row_text(row, "job_id"),
            .name = row_text(row, "name"),
            .user = row_text(row, "user_name"),
            .gpus = (int)row_int(row, "gpus"),
            .fate = row_text(row, "fate"),
            .note = row_text(row, "note"),
            .started_at = row_time(row, "started_at"),
            .stopped_at = row_time(row, "stopped_at"),
            .restarted_at = row_time(row, "restarted_at"),
            .submitted_at = row_time(row, "submitted_at"),
        };
    }
}

static void add_losses(Context *ctx, IncidentList incidents, const char *ids) {
    Rows rows =
        db_query(ctx,
                 "select incident_id, gpu_seconds / 3600 as hours from ("
                 "  select cluster_id, min(least(began_at, drained_at)) as since,"
                 "   max(coalesce(resolved_at, $2)) as till from incidents where id = any($1) group by 1) spans,"
                 " incident_losses(cluster_id, since, till) where incident_id = any($1)",
                 PARAMS(ids, DB_TIME(ctx->now)));
    FOR_EACH_ROW (row, rows)
        incident_among(incidents, row_int(row, "incident_id"))->lost_gpu_hours = row_real(row, "hours");
}

static IncidentList incidents_from(Context *ctx, Rows rows) {
    IncidentList incidents = {0};
    TextList ids = {0};
    FOR_EACH_ROW (row, rows) {
        text_list_add(ctx->arena, &ids, row_text(row, "id"));
        *LIST_PUSH(ctx->arena, &incidents) = (Incident){
            .id = row_int(row, "id"),
            .project = row_text(row, "project"),
            .cluster = row_text(row, "cluster"),
            .cluster_is_deleted = row_bool(row, "cluster_is_deleted"),
            .simulated = row_bool(row, "simulated"),
            .node = row_text(row, "node"),
            .node_is_gone = row_bool(row, "node_is_gone"),
            .kind = row_text(row, "kind"),
            .cause = row_text(row, "cause"),
            .evidence = row_text(row, "evidence"),
            .state = row_text(row, "state"),
            .outcome = row_text(row, "outcome"),
            .note = row_text(row, "note"),
            .gpus = (int)row_int(row, "gpus"),
            .began_at = row_time(row, "began_at"),
            .opened_at = row_time(row, "opened_at"),
            .drained_at = row_time(row, "drained_at"),
            .approved_at = row_time(row, "approved_at"),
            .resolved_at = row_time(row, "resolved_at"),
        };
    }
    if (incidents.count) {
        add_jobs(ctx, incidents, db_array(ctx->arena, ids));
        add_losses(ctx, incidents, db_array(ctx->arena, ids));
    }
    return incidents;
}

static void check_choice(Context *ctx, const char *field, const char *value, const char *choices) {
    TextList known = text_split(ctx->arena, choices, '|');
    if (!text_is_empty(value) && !text_list_has(known, value))
        fail_field(ctx, field, "Choose one of: %s", text_join(ctx->arena, known, ", "));
}

IncidentList incident_list(Context *ctx, const IncidentFilter *filter, const Listing *listing, int64_t *total) {
    *total = 0;
    check_choice(ctx, "state", filter->state, "open|waiting|" INCIDENT_STATES);
    check_choice(ctx, "kind", filter->kind, INCIDENT_KINDS);
    const char *where =
        text_format(ctx->arena,
                    " where i.%s = $1 and ($2 in ('', i.state) or $2 = 'open' and i.resolved_at is null"
                    "  or $2 = 'waiting' and i.state in ('asking', 'halted', 'attention'))"
                    " and $3 in ('', i.kind) and $4 in ('', n.name)"
                    " and ($5 = '' or exists (select from incident_jobs where incident_id = i.id and is_hit"
                    "  and $5 in (job_id, substring(job_id from '^[0-9]+'))))"
                    " and concat_ws(' ', n.name, i.cause, i.note) ilike $6",
                    filter->machine_id ? "machine_id" : "cluster_id");
    Rows rows =
        listing_query_counted(ctx, listing, text_format(ctx->arena, "select count(*)" INCIDENTS_FROM "%s", where),
                              text_format(ctx->arena, SELECT_INCIDENTS "%s order by i.id desc", where),
                              PARAMS(DB_INT(filter->machine_id ? filter->machine_id : filter->cluster_id),
                                     text_or(filter->state, ""), text_or(filter->kind, ""), text_or(filter->node, ""),
                                     text_or(filter->job, ""), db_containing(ctx->arena, text_or(listing->search, ""))),
                              total);
    return incidents_from(ctx, rows);
}

const Incident *incident_find(Context *ctx, Id cluster_id, Id id) {
    Rows rows = db_query(ctx, SELECT_INCIDENTS " where i.cluster_id = $1 and i.id = $2",
                         PARAMS(DB_INT(cluster_id), DB_INT(id)));
    if (!rows.count)
        fail(ctx, ERROR_NOT_FOUND, "This cluster has no such incident");
    return incidents_from(ctx, rows).items;
}

// The history may lack a job's earlier runs: accounting lags, and a run that failed does not say that it was requeued.
// So the incidents' own record of restarts leads further back. Slurm stops a heterogeneous job as a whole, so what hit
// one part hit all.
static Rows hits_of_job(Context *ctx, Id cluster_id, const Job *job) {
    JobList earlier = job_earlier_runs(ctx, cluster_id, job);
    Time submitted_at = earlier.count ? earlier.items[0].submitted_at : job->submitted_at;
    return db_query(
        ctx,
        "with recursive named as (select j.* from incident_jobs j join incidents i on i.id = j.incident_id"
        "  where i.cluster_id = $1 and j.is_hit and j.user_name = $3 and (j.job_id = $2"
        "   or $2 like '%+%' and j.job_id between split_part($2, '+', 1) || '+' and split_part($2, '+', 1) || ',')),"
        " own as (select * from named j where j.started_at between $4 and coalesce($5::timestamptz, 'infinity')"
        "   or " REQUEUED_AS_OF(
            "$4::timestamptz") "  union select named.* from named join own on named.restarted_at = own.started_at)"
                               " select distinct on (incident_id) incident_id, job_id, started_at from own"
                               " order by incident_id, job_id <> $2, started_at desc",
        PARAMS(DB_INT(cluster_id), job->id, job->user, DB_TIME(submitted_at), DB_TIME(job->ended_at)));
}

static void keep_only_run(Incident *incident, Row run) {
    HitJobList all = incident->jobs;
    incident->jobs = (HitJobList){0};
    FOR_EACH (hit, all)
        if (text_equal(hit->id, row_text(run, "job_id")) && hit->started_at == row_time(run, "started_at"))
            *LIST_PUSH(run.arena, &incident->jobs) = *hit;
}

IncidentList incidents_of_job(Context *ctx, Id cluster_id, const Job *job) {
    Rows hits = hits_of_job(ctx, cluster_id, job);
    if (!hits.count)
        return (IncidentList){0};
    TextList ids = {0};
    FOR_EACH_ROW (hit, hits)
        text_list_add(ctx->arena, &ids, row_text(hit, "incident_id"));
    IncidentList incidents =
        incidents_from(ctx, db_query(ctx, SELECT_INCIDENTS " where i.id = any($1) order by i.id desc",
                                     PARAMS(db_array(ctx->arena, ids))));
    FOR_EACH_ROW (hit, hits) {
        Incident *incident = incident_among(incidents, row_int(hit, "incident_id"));
        if (incident)
            keep_only_run(incident, hit);
    }
    return incidents;
}

IncidentStepList incident_steps(Context *ctx, Id id) {
    Rows rows =
        db_query(ctx, "select * from incident_steps where incident_id = $1 order by at, id", PARAMS(DB_INT(id)));
    IncidentStepList steps = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &steps) =
            (IncidentStep){row_time(row, "at"), row_text(row, "text"), row_int(row, "operation_id")};
    return steps;
}

const char *incident_evidence(const Incident *incident, Role reader) {
    return operation_shows_output(reader) ? incident->evidence : NULL;
}

OpenIncidentList incidents_open(Context *ctx, Id cluster_id, Id node_id) {
    Rows rows = db_query(ctx,
                         text_format(ctx->arena,
                                     "select i.id, node_id, n.name, state, cause, note from incidents i"
                                     " join nodes n on n.id = node_id where i.%s = $1 and resolved_at is null"
                                     " order by length(n.name), n.name",
                                     node_id ? "node_id" : "cluster_id"),
                         PARAMS(DB_INT(node_id ? node_id : cluster_id)));
    OpenIncidentList incidents = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &incidents) = (OpenIncident){
            .id = row_int(row, "id"),
            .node_id = row_int(row, "node_id"),
            .node = row_text(row, "name"),
            .state = row_text(row, "state"),
            .cause = row_text(row, "cause"),
            .note = row_text(row, "note"),
        };
    }
    return incidents;
}

TextList incidents_held_jobs(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select distinct l.id from incident_jobs j join incidents i on i.id = j.incident_id"
                    " join live_jobs l on (l.cluster_id, l.id, l.user_name) = (i.cluster_id, j.job_id, j.user_name)"
                    " where i.cluster_id = $1 and j.fate = 'held' and l.ended_at is null"
                    "  and (l.state = 'REQUEUE_HOLD' or l.state = 'PENDING' and l.reason ~* 'held')"
                    "  and " REQUEUED_AS_OF("l.submitted_at") " order by 1",
                    PARAMS(DB_INT(cluster_id)));
}

LostTime incidents_lost_time(Context *ctx, Id cluster_id) {
    Row row;
    if (!db_find(
            ctx,
            "with had as (select coalesce(sum(m.nodes * p.gpus"
            "   * seconds_within(span_between(greatest(m.starts_at, $2), least(m.ends_at, $3)))), 0) as seconds"
            "  from meters m join plans p on p.id = m.plan_id where m.cluster_id = $1 and m.confirmed),"
            " lost as (select count(*) as incidents, coalesce(sum(gpu_seconds), 0) as seconds"
            "  from incident_losses($1, $2, $3))"
            " select incidents, lost.seconds / 3600 as lost, had.seconds / 3600 as had,"
            "  case when had.seconds > 0 then least(100 * lost.seconds / had.seconds, 100) else -1 end as percent,"
            "  (select count(*) from incidents where cluster_id = $1 and resolved_at is null) as open from had, lost",
            PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now - (Time)LOST_TIME_DAYS * DAY_MS), DB_TIME(ctx->now)), &row))
        return (LostTime){.percent = -1};
    return (LostTime){.incidents = row_int(row, "incidents"),
                      .open = row_int(row, "open"),
                      .lost_gpu_hours = row_real(row, "lost"),
                      .gpu_hours = row_real(row, "had"),
                      .percent = row_real(row, "percent")};
}

bool incidents_drop_old(Context *ctx, Time oldest) {
    return db_run(ctx, "delete from incidents where resolved_at < $1 and machine_id is null", PARAMS(DB_TIME(oldest)));
}
