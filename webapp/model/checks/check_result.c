#include "model/checks/check_result.h"

#include "base/settings.h"
#include "model/nodes/worker_guard.h"
#include "model/operations/output.h"
#include "model/operations/step_log.h"

#define IS_PRESENT "n.released_at is null and n.removal is null"

enum {
    DETAIL_LIMIT = 300,
    EVIDENCE_LIMIT = 2000,
};

static const char *const VERDICT_NAMES[VERDICT_COUNT] = {"passed", "warning", "failed", "not_run"};

static const char *consequence_of(const char *drain) {
    static const char *const DRAINS[] = {"done", "mode_off", "too_many", "held"};
    static const char *const SENTENCES[] = {
        "The worker was drained.", "It was not drained, since repairs are off.",
        "It was not drained: half of the checked workers or more have failed, so the cause may lie elsewhere.",
        "The worker was out of service already."};
    int index = text_index(drain, DRAINS, COUNT_OF(DRAINS));
    return index < 0 ? NULL : SENTENCES[index];
}

static double figure_in(Row row, const char *column) {
    return row_is_null(row, column) ? -1 : row_real(row, column);
}

CheckResultList check_result_list(Context *ctx, Id cluster_id, Role reader, const CheckFilter *filter,
                                  const Listing *listing, int64_t *total) {
    if (!text_is_empty(filter->verdict) && text_index(filter->verdict, VERDICT_NAMES, VERDICT_COUNT) < 0)
        fail_field(ctx, "verdict", "Choose passed, warning, failed or not_run");
    const char *source = !filter->latest
                             ? "check_results"
                             : "(select distinct on (node_id, test) * from check_results where cluster_id = $1"
                               " order by node_id, test, id in (select id from check_failures"
                               "  where cluster_id = $1) desc, was_tried desc, id desc)";
    Rows rows = listing_query_counted(
        ctx, listing, NULL,
        text_format(ctx->arena,
                    "select r.*, n.name, not (" IS_PRESENT ") as is_former from %s r join nodes n on n.id = r.node_id"
                    " where r.cluster_id = $1 and ($2 = '' or n.name = $2) and ($3 = '' or r.verdict = $3)"
                    " and (not $4 or " IS_PRESENT ") order by r.id desc",
                    source),
        PARAMS(DB_INT(cluster_id), text_or(filter->node, ""), text_or(filter->verdict, ""), DB_BOOL(filter->latest)),
        total);
    CheckResultList results = {0};
    FOR_EACH_ROW (row, rows) {
        CheckTest test = (CheckTest)text_index(row_text(row, "test"), CHECK_TEST_NAMES, TEST_COUNT);
        *LIST_PUSH(ctx->arena, &results) = (CheckResult){
            .id = row_int(row, "id"),
            .node = row_text(row, "name"),
            .is_former = row_bool(row, "is_former"),
            .operation_id = row_int(row, "operation_id"),
            .occasion = row_text(row, "occasion"),
            .level = (int)row_int(row, "level"),
            .test = row_text(row, "test"),
            .verdict = row_text(row, "verdict"),
            .bandwidth = figure_in(row, "bandwidth"),
            .floor = figure_in(row, "floor"),
            .median = figure_in(row, "median"),
            .unit = test == TEST_DCGM ? NULL : check_unit(test),
            .partners = row_texts(row, "partners"),
            .detail = row_text(row, "detail"),
            .evidence = operation_shows_output(reader) ? row_text(row, "evidence") : NULL,
            .consequence = consequence_of(row_text(row, "drain")),
            .simulated = row_bool(row, "simulated"),
            .at = row_time(row, "at"),
        };
    }
    return results;
}

static Yardstick yardstick_of(Context *ctx, const Cluster *cluster, const char *test) {
    Yardstick yardstick = {0};
    Row plan;
    if (db_find(ctx,
                "select floor, exists (select from check_results where cluster_id = $1 and test = $3"
                "  and bandwidth >= plan.floor) as was_met"
                " from (select case $3 when 'nccl' then nccl_floor when 'nccl_pair' then nccl_pair_floor"
                "  when 'rdma' then rdma_floor end as floor from plans where id = $2) plan",
                PARAMS(DB_INT(cluster->id), DB_INT(cluster->plan_id), test), &plan))
        yardstick = (Yardstick){.floor = row_real(plan, "floor"), .floor_was_met = row_bool(plan, "was_met")};
    Rows rows = db_query(ctx,
                         "select n.name, r.bandwidth from nodes n, lateral (select bandwidth from check_results"
                         "  where node_id = n.id and test = $2 and bandwidth is not null order by id desc limit 1) r"
                         " where n.cluster_id = $1 and " IS_PRESENT,
                         PARAMS(DB_INT(cluster->id), test));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &yardstick.earlier) = (Figure){row_text(row, "name"), row_real(row, "bandwidth")};
    return yardstick;
}

Findings check_findings(Context *ctx, const Cluster *cluster, TrialList trials) {
    Findings findings = {.trials = trials};
    for (CheckTest test = TEST_NCCL; test < TEST_COUNT; test++)
        findings.yardsticks[test] = yardstick_of(ctx, cluster, CHECK_TEST_NAMES[test]);
    judge_prepare(ctx->arena, &findings);
    return findings;
}

static const char *as_line(Arena *arena, const char *text) {
    if (!text)
        return NULL;
    const char *line = text_format(arena, "%.*s", DETAIL_LIMIT, text_join(arena, text_words(arena, text), " "));
    return step_log_printable(arena, bytes_of(line), DETAIL_LIMIT);
}

static const char *as_real(Arena *arena, double value) {
    return value ? text_format(arena, "%.6g", value) : NULL;
}

static void store(Context *ctx, const CheckRun *run, const Findings *findings, const Node *worker, CheckTest test) {
    Arena *arena = ctx->arena;
    Judgement judged = judge_worker(arena, findings, worker->name, test);
    const Yardstick *yardstick = &findings->yardsticks[test];
    // A schedule that finds a worker busy comes back for it, which is no news.
    if (!judged.was_tried && text_equal(run->occasion, "schedule"))
        return;
    const char *evidence =
        judged.evidence ? step_log_printable(arena, bytes_of(judged.evidence), EVIDENCE_LIMIT) : NULL;
    db_run(ctx,
           "insert into check_results (cluster_id, node_id, operation_id, occasion, level, test, verdict, was_tried,"
           " bandwidth, floor, median, partners, detail, evidence, simulated, at)"
           " values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16)",
           PARAMS(DB_INT(run->cluster->id), DB_INT(worker->id), DB_ID(run->operation_id), run->occasion,
                  DB_INT(run->level), CHECK_TEST_NAMES[test], VERDICT_NAMES[judged.verdict], DB_BOOL(judged.was_tried),
                  as_real(arena, judged.bandwidth), as_real(arena, judged.bandwidth ? yardstick->floor : 0),
                  as_real(arena, judged.bandwidth ? yardstick->median : 0), db_array(arena, judged.partners),
                  as_line(arena, judged.detail), evidence, DB_BOOL(run->cluster->simulated), DB_TIME(ctx->now)));
}

// Hardware fails one machine at a time. What many show at once is more likely a driver, a tool or the fabric.
static bool have_many_failed(Context *ctx, Id cluster_id) {
    return db_exists(ctx,
                     "select from (select count(*) as checked, count(*) filter (where id in ("
                     "   select node_id from check_failures where cluster_id = $1 and at > $2)) as failed"
                     "  from nodes n where cluster_id = $1 and " IS_PRESENT " and exists ("
                     "   select from check_results where node_id = n.id and verdict <> 'not_run')) workers"
                     " where failed >= 2 and 2 * failed >= checked",
                     PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now - DAY_MS)));
}

static void decide_drains(Context *ctx, const CheckRun *run) {
    const char *drain = "owed";
    if (!auto_drain_is_on(ctx, run->cluster->id))
        drain = "mode_off";
    else if (have_many_failed(ctx, run->cluster->id))
        drain = "too_many";
    db_run(ctx,
           "update check_results set drain = $2 where operation_id = $1 and verdict = 'failed' and drain is null"
           " and occasion <> 'repair'",
           PARAMS(DB_INT(run->operation_id), drain));
}

bool check_record(Context *ctx, const CheckRun *run, const Findings *findings, NodeList workers, bool of_pairs) {
    CheckTest first = of_pairs ? TEST_NCCL_PAIR : TEST_DCGM;
    CheckTest last = of_pairs ? TEST_RDMA : TEST_NCCL;
    db_begin(ctx);
    FOR_EACH (worker, workers) {
        if (db_exists(
                ctx, "select from check_results where operation_id = $1 and node_id = $2 and test in ($3, $4)",
                PARAMS(DB_INT(run->operation_id), DB_INT(worker->id), CHECK_TEST_NAMES[first], CHECK_TEST_NAMES[last])))
            continue;
        store(ctx, run, findings, worker, first);
        store(ctx, run, findings, worker, last);
    }
    decide_drains(ctx, run);
    return db_end(ctx);
}

CheckOrders check_orders(Context *ctx, Id operation_id) {
    return (CheckOrders){
        .drains = db_texts(ctx,
                           "select distinct on (n.id) n.name || ' ' || $2 || r.detail from check_results r"
                           " join nodes n on n.id = r.node_id where r.operation_id = $1 and r.drain = 'owed'"
                           " and " IS_PRESENT " order by n.id, r.id",
                           PARAMS(DB_INT(operation_id), REASON_FAILED_CHECK)),
        .passed = db_texts(ctx,
                           "select distinct n.name from check_results r join nodes n on n.id = r.node_id"
                           " where r.operation_id = $1 and r.verdict = 'passed' and " IS_PRESENT
                           " and exists (select from check_results where node_id = n.id and drain in ('owed', 'done'))"
                           " and not exists (select from check_failures where node_id = n.id)",
                           PARAMS(DB_INT(operation_id)))};
}

bool check_orders_carried_out(Context *ctx, Id operation_id, TextList drained) {
    return db_run(ctx,
                  "update check_results r set drain = case when n.name = any($2) then 'done' else 'held' end"
                  " from nodes n where n.id = r.node_id and r.operation_id = $1 and r.drain = 'owed'",
                  PARAMS(DB_INT(operation_id), db_array(ctx->arena, drained)));
}

// The older results of a test go first, so no failure comes back to life for the loss of the pass that ended it.
bool check_results_expire(Context *ctx) {
    return db_run(ctx,
                  "delete from check_results where id in (select id from (select id, at,"
                  "   row_number() over (partition by node_id, test order by id desc) as place from check_results) r"
                  "  where at < $1 or place > $2)"
                  " and id not in (select max(f.id) from check_failures f join nodes n on n.id = f.node_id"
                  "  where " IS_PRESENT " group by f.node_id, f.test, f.level)",
                  PARAMS(DB_TIME(ctx->now - ctx->settings->history_days * (Time)DAY_MS), DB_INT(CHECK_RESULTS_KEPT)));
}
