#include "model/repair/repair_jobs.h"

#include <inttypes.h>

#include "db/db.h"
#include "slurm/reservation.h"

enum {
    JOBS_A_LOOK = 500,
    JOBS_AN_INCIDENT = 2000,
    HITS_FORGIVEN = 3,           // of one job in a day; at the next, the job itself may be the cause
    SUSPECT_MS = 35 * MINUTE_MS, // longer than PyTorch waits for a rank that has gone
};

static bool takes_all(const Repair *repair) {
    return repair->kind == FAULT_SILENCE || repair->kind == FAULT_BOOT;
}

static const char *index_array(Arena *arena, IndexList indices) {
    TextList texts = {0};
    FOR_EACH (index, indices)
        text_list_format(arena, &texts, "%d", *index);
    return db_array(arena, texts);
}

// The controller's clock may be a few seconds behind. Slurm forgets a job five minutes after its end. A requeued job
// that is still completing has lost its start time, so such a run comes from accounting.
int64_t repair_jobs_note(Context *ctx, const Repair *repair, Reach reach) {
    return db_change(
        ctx,
        "with since as (select greatest(began_at - interval '5 s', opened_at - interval '10 minutes') as at"
        "  from incidents where id = $1),"
        " runs as (select id, started_at, name, user_name, gpus, nodes, state, partition, ended_at from live_jobs"
        "   where cluster_id = $2 and state not in ('PENDING', 'COMPLETING')"
        "    and coalesce(ended_at, 'infinity') >= (table since)"
        "  union all select id, started_at, name, user_name, gpus, nodes, state, partition, ended_at from finished_jobs"
        "   where cluster_id = $2 and ended_at >= (table since))"
        " insert into incident_jobs (incident_id, job_id, started_at, name, user_name, gpus, nodes, is_hit)"
        " select distinct on (id, started_at) $1, id, started_at, name, user_name, gpus, nodes,"
        "  $5 and (ended_at is null or state in ('NODE_FAIL', 'REQUEUED')) or exists (select from job_placements p"
        "   where (p.cluster_id, p.job_id, p.node, p.started_at) = ($2, r.id, $3, r.started_at) and p.gpus && $6::integer[])"
        " from runs r where $3 = any(nodes) and started_at <= coalesce($4::timestamptz, 'infinity')"
        "  and partition not in ('" CHECK_JOB_NAME "', '" WORKER_TEST_NAME "') and name <> '" WORKER_TEST_NAME "'"
        "  and not exists (select from incident_jobs where incident_id = $1 and job_id = r.id and is_hit)"
        "  and (select count(*) from incident_jobs where incident_id = $1) < $7"
        " order by id, started_at, ended_at nulls last on conflict do nothing",
        PARAMS(DB_INT(repair->id), DB_INT(repair->cluster_id), repair->node, DB_TIME(repair->cleared_at),
               DB_BOOL(takes_all(repair)), index_array(ctx->arena, reach.killed), DB_INT(JOBS_AN_INCIDENT)));
}

// The view job_placements goes the other way.
static TextList as_slurm_numbers(Context *ctx, const Repair *repair, IndexList gpus) {
    return db_texts(
        ctx,
        "select slurm_index from gpu_slices where node_id = $1 and gpu = any($2) and slurm_index is not null"
        " union select coalesce(g.slurm_index, g.index) from gpus g join nodes n on n.id = g.node_id"
        " where n.id = $1 and g.index = any($2) and (n.slice_layout = ''"
        "  or split_part(n.slice_layout, ' ', g.slurm_index + 1) like 'whole:%')",
        PARAMS(DB_INT(repair->node_id), index_array(ctx->arena, gpus)));
}

// Slurm does not say which GPUs a job had once it has ended, so that comes from the snapshots. Where none saw it
// running, it may have had any of the faulty ones that no other job is known to have had.
static TextList job_lines(Context *ctx, const Repair *repair, TextList faulty) {
    return db_texts(
        ctx,
        "with runs as (select j.*, (select array(select jsonb_array_elements_text(l.gpu_indices -> $3)) from live_jobs l"
        "   where (l.cluster_id, l.id, l.started_at) = ($2, j.job_id, j.started_at) and l.gpu_indices ? $3) as places"
        "  from incident_jobs j where incident_id = $1)"
        " select concat_ws(' ', job_id, extract(epoch from started_at)::bigint, case when is_hit then 'hit' else 'near' end,"
        "  case when fate = 'held' then 'held' when (select count(distinct earlier.started_at)"
        "   from incident_jobs earlier join incidents i on i.id = earlier.incident_id where i.cluster_id = $2"
        "    and (earlier.job_id, earlier.user_name) = (j.job_id, j.user_name) and earlier.is_hit"
        "    and earlier.started_at < j.started_at and i.opened_at > now() - interval '1 day') >= $5"
        "   then 'hold' else 'go' end, array_to_string(nodes, ','),"
        "  case when gpus > 0 then 'IDX:' || array_to_string(coalesce(places,"
        "   array(select unnest($4::text[]) except select unnest(places) from runs)), ',') end)"
        " from runs j where not is_settled order by not is_hit, started_at limit $6",
        PARAMS(DB_INT(repair->id), DB_INT(repair->cluster_id), repair->node, db_array(ctx->arena, faulty),
               DB_INT(HITS_FORGIVEN), DB_INT(JOBS_A_LOOK)));
}

RescueOrder repair_jobs_order(Context *ctx, const Repair *repair, Reach reach) {
    bool may_be_back = repair->phase == PHASE_CHECK || repair->phase == PHASE_RETURN ||
                       repair->course == COURSE_RESOLVED || repair->kind == FAULT_BOOT;
    RescueOrder order = {
        .is_lost = takes_all(repair),
        .is_cleared = repair->cleared_at && !may_be_back,
        .killed = as_slurm_numbers(ctx, repair, reach.killed),
        .suspect = as_slurm_numbers(ctx, repair, reach.suspect),
        .suspect_until = (repair->began_at + SUSPECT_MS) / SECOND_MS,
        .cleared_workers = db_texts(ctx,
                                    "select format('%s %s', n.name, extract(epoch from max(i.cleared_at))::bigint)"
                                    " from incidents i join nodes n on n.id = i.node_id where i.cluster_id = $1"
                                    " and i.cleared_at > now() - interval '1 hour' group by n.name",
                                    PARAMS(DB_INT(repair->cluster_id))),
    };
    TextList faulty = {0};
    FOR_EACH_TEXT (number, order.killed)
        text_list_add(ctx->arena, &faulty, number);
    FOR_EACH_TEXT (number, order.suspect)
        text_list_add(ctx->arena, &faulty, number);
    order.jobs = job_lines(ctx, repair, faulty);
    if (reach.all_are_suspect)
        order.suspect = text_words(ctx->arena, "all");
    return order;
}

typedef struct {
    const char *word; // the script's
    const char *fate; // NULL leaves it as it is
    const char *note;
    const char *step; // follows "Job N "
    bool is_settled;
} Verdict;

static const Verdict VERDICTS[] = {
    {"running", .fate = "running"},
    {"stopping", .fate = NULL},
    {"stays", "running", "It may not be requeued, so it is left to its owner",
     .step = "is left running: it may not be requeued"},
    {"requeuing", "requeued", .step = "is requeued"},
    {"delayed", "requeued", .step = "is requeued"},
    {"waiting", "requeued", "It waits in the queue", .step = "may start again"},
    {"held", "held", "Faults keep hitting it, so it may be their cause. Release it to run it again",
     .step = "is held, since faults keep hitting it"},
    {"restarted", "restarted", .step = "is running again", .is_settled = true},
    {"failed", "ended", "It failed, and Slurm can requeue it for about five minutes", .step = "has failed"},
    {"final", "ended", "It failed, and may not be requeued", "has failed, and may not be requeued", true},
    {"followed", "ended", "It failed, and a job of the same name and folder has become ready since",
     "has failed, and is not requeued: a job of the same name follows it", true},
    {"ended", "ended", .step = "has ended", .is_settled = true},
};

static const Verdict *verdict_named(const char *word) {
    for (size_t i = 0; i < COUNT_OF(VERDICTS); i++)
        if (text_equal(VERDICTS[i].word, word))
            return &VERDICTS[i];
    return NULL;
}

// A line is "job ID STARTED hit|near VERDICT TIME". The time is 0 where Slurm no longer has it.
static void record_job(Context *ctx, const Repair *repair, TextList words) {
    enum {
        ID = 1,
        STARTED,
        HIT,
        VERDICT,
        TIME,
        WORD_COUNT
    };
    const Verdict *verdict = words.count == WORD_COUNT ? verdict_named(words.items[VERDICT]) : NULL;
    int64_t started;
    int64_t time;
    Row row;
    if (!verdict || !text_equal(words.items[0], "job") || !text_to_int(words.items[STARTED], 0, UINT32_MAX, &started) ||
        !text_to_int(words.items[TIME], 0, UINT32_MAX, &time))
        return;
    if (db_find(
            ctx,
            "with old as (select *, to_timestamp(nullif($9::bigint, 0)) as at from incident_jobs"
            "  where (incident_id, job_id, started_at) = ($1, $2, to_timestamp($3)) and not is_settled)"
            " update incident_jobs j set is_hit = j.is_hit or $4, note = $6, is_settled = $7,"
            "  fate = coalesce($5, j.fate),"
            "  stopped_at = coalesce(j.stopped_at, case when $5 is distinct from 'running' then coalesce((select min(ended_at)"
            "   from finished_jobs where (cluster_id, id, started_at) = ($8, $2, j.started_at)), at, now()) end),"
            "  restarted_at = case when $5 = 'restarted' then at end"
            " from old where (j.incident_id, j.job_id, j.started_at) = (old.incident_id, old.job_id, old.started_at)"
            " returning j.is_hit and (j.fate, j.note) is distinct from (old.fate, old.note) as is_news",
            PARAMS(DB_INT(repair->id), words.items[ID], DB_INT(started), DB_BOOL(text_equal(words.items[HIT], "hit")),
                   verdict->fate, verdict->note, DB_BOOL(verdict->is_settled), DB_INT(repair->cluster_id),
                   DB_INT(time)),
            &row) &&
        verdict->step && row_bool(row, "is_news"))
        repair_log(ctx, &(Repair){.id = repair->id},
                   text_format(ctx->arena, "Job %s %s", words.items[ID], verdict->step));
}

bool repair_jobs_record(Context *ctx, const Repair *repair, const char *output) {
    TextList lines = text_split(ctx->arena, output, '\n');
    db_begin(ctx);
    FOR_EACH_TEXT (line, lines)
        record_job(ctx, repair, text_words(ctx->arena, line));
    return db_end(ctx);
}

// Slurm kills a job 30 s after it has asked it to end, so one that is still there much later is stuck in the driver.
JobTally repair_jobs_tally(Context *ctx, const Repair *repair) {
    Row row;
    if (!db_find(
            ctx,
            "with here as (select l.id, l.state = 'COMPLETING' and exists (select from incident_jobs"
            "   where incident_id = $1 and job_id = l.id and is_hit and stopped_at < now() - interval '90 s') as is_stuck"
            "  from live_jobs l join job_placements p on (p.cluster_id, p.job_id) = (l.cluster_id, l.id)"
            "  where p.cluster_id = $2 and p.node = $3)"
            " select count(*) filter (where not is_settled and (is_hit or $4)) as unsettled,"
            "  count(*) filter (where is_hit) as lost,"
            "  count(*) filter (where is_hit and not is_settled and (note is null or fate = 'ended')) as urgent,"
            "  array(select id from here order by id) as occupying, (select bool_and(is_stuck) from here) as only_stuck"
            " from incident_jobs where incident_id = $1",
            PARAMS(DB_INT(repair->id), DB_INT(repair->cluster_id), repair->node,
                   DB_BOOL(repair->course != COURSE_RESOLVED)),
            &row))
        return (JobTally){0};
    return (JobTally){row_int(row, "unsettled"), row_int(row, "urgent"), row_int(row, "lost"),
                      row_texts(row, "occupying"), row_bool(row, "only_stuck")};
}

bool repair_jobs_spare(Context *ctx, const Repair *repair, bool for_good) {
    return db_run(ctx,
                  "update incident_jobs set is_hit = false, note = null, is_settled = $2"
                  " where incident_id = $1 and fate = 'running'",
                  PARAMS(DB_INT(repair->id), DB_BOOL(for_good)));
}
