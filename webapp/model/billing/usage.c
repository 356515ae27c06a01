#include "model/billing/usage.h"

#include <string.h>

#include "base/csv.h"
#include "db/db.h"
#include "model/billing/credit.h"

static const char *const BY_NAMES[USAGE_BY_COUNT] = {"cluster", "group", "member", "month"};

#define RUNS_IN_TURN "partition by cluster_id, job_id order by submitted_at"
#define HOURS "sum(allocated) / 3600 as allocated, sum(measured) / 3600 as measured, sum(busy) / 3600 as busy"

#define OF_CLUSTERS(name, group, order)                                                                                     \
    "select " name " as name, bool_or(p.simulated) as simulated, " HOURS                                                    \
    ", nullif(sum(available), 0) / 3600 as available,"                                                                      \
    "  round(sum(cost), -2) as cost"                                                                                        \
    " from gpu_supply($1, $2, $3) supply full join (select cluster_id, month, sum(allocated) as allocated,"                 \
    "  sum(measured) as measured, sum(busy) as busy from gpu_use($1, $2, $3) group by 1, 2) used using (cluster_id, month)" \
    " join clusters c on c.id = cluster_id join plans p on p.id = c.plan_id group by " group " order by " order

// People are not billed, so each gets the share of a cluster's monthly cost that their jobs had of its GPU time. Idle
// time is put down to nobody, and these costs add up to less than the bill.
#define OF_PEOPLE(name)                                                                                                \
    "select " name " as name, bool_or(p.simulated) as simulated, " HOURS ", null as available,"                        \
    "  round(sum(cost * allocated / nullif(available, 0)), -2) as cost"                                                \
    " from gpu_use($1, $2, $3) used left join gpu_supply($1, $2, $3) supply using (cluster_id, month)"                 \
    " join clusters c on c.id = cluster_id join plans p on p.id = c.plan_id group by 1 order by 3 desc, 1"

static const char *const QUERIES[USAGE_BY_COUNT] = {
    [USAGE_BY_CLUSTER] = OF_CLUSTERS("c.name", "c.id", "3 desc nulls last, c.id desc"),
    [USAGE_BY_GROUP] = OF_PEOPLE("account"),
    [USAGE_BY_MEMBER] = OF_PEOPLE("user_name"),
    [USAGE_BY_MONTH] = OF_CLUSTERS("month", "month", "month desc"),
};

const char *usage_by_name(UsageBy by) {
    return BY_NAMES[by];
}

bool usage_query(Context *ctx, const char *by, const char *month, UsageQuery *query) {
    int index = text_index(text_or(by, BY_NAMES[USAGE_BY_CLUSTER]), BY_NAMES, USAGE_BY_COUNT);
    if (index < 0)
        return fail_field(ctx, "by", "Choose cluster, group, member or month");
    *query = (UsageQuery){.by = (UsageBy)index, .month = text_or(month, NULL), .since = 1, .till = ctx->now};
    if (!query->month)
        return true;
    if (strlen(month) != strlen("2030-01") ||
        !clock_parse(text_format(ctx->arena, "%s-01T00:00:00Z", month), &query->since) || query->since <= 0)
        return fail_field(ctx, "month", "Write the month like 2030-01");
    Row row;
    if (db_find(ctx, "select least($1::timestamptz + interval '1 month', $2) as till",
                PARAMS(DB_TIME(query->since), DB_TIME(ctx->now)), &row))
        query->till = row_time(row, "till");
    return !failed(ctx);
}

// Bounds how far back usage is read. A controller may claim that its jobs began in 1970, and each job would then be cut
// into a row for every month since.
static Time start_of(Context *ctx, Id project_id, const UsageQuery *query) {
    Row row;
    return db_find(ctx,
                   "select greatest($2::timestamptz, min(created_at) - interval '1 year') as since from clusters"
                   " where project_id = $1",
                   PARAMS(DB_INT(project_id), DB_TIME(query->since)), &row)
               ? row_time(row, "since")
               : query->since;
}

static GpuHours hours_from_row(Row row) {
    return (GpuHours){row_real(row, "allocated"), row_real(row, "measured"), row_real(row, "busy")};
}

UsageRowList usage_rows(Context *ctx, Id project_id, const UsageQuery *query) {
    Rows rows = db_query(ctx, QUERIES[query->by],
                         PARAMS(DB_INT(project_id), DB_TIME(start_of(ctx, project_id, query)), DB_TIME(query->till)));
    UsageRowList list = {0};
    FOR_EACH_ROW (row, rows) {
        UsageRow *usage = LIST_PUSH(ctx->arena, &list);
        *usage = (UsageRow){.name = row_text(row, "name"),
                            .simulated = row_bool(row, "simulated"),
                            .hours = hours_from_row(row),
                            .available = -1,
                            .idle_share = -1,
                            .cost = row_int_or(row, "cost", -1)};
        if (row_is_null(row, "available"))
            continue;
        usage->available = row_real(row, "available");
        usage->idle_share =
            usage->hours.allocated < usage->available ? 1 - usage->hours.allocated / usage->available : 0;
    }
    return list;
}

// A requeued job has several runs under one id, but Slurm may also give that id to another job. `reuses` counts the
// changes of job under each id, so the runs of one job add up and those of different jobs do not.
WastefulJobList usage_wasteful_jobs(Context *ctx, Id project_id, const UsageQuery *query, int64_t limit) {
    Rows rows = db_query(
        ctx,
        "with linked as (select *, submitted_at <> lag(submitted_at) over in_turn and not run_continues("
        "   lag(state) over in_turn, lag(user_name) over in_turn, lag(ended_at) over in_turn, user_name, submitted_at)"
        "   as reuses_id from gpu_runs($1, $2, $3) window in_turn as (" RUNS_IN_TURN ")),"
        " numbered as (select *, count(*) filter (where reuses_id) over (" RUNS_IN_TURN ") as reuses from linked)"
        " select c.name as cluster, c.status <> 'deleted' as listed, bool_or(p.simulated) as simulated, job_id,"
        "  min(submitted_at) as submitted_at, min(r.name) as name, min(user_name) as user_name, max(r.gpus) as gpus, " HOURS
        " from numbered r join clusters c on c.id = cluster_id join plans p on p.id = c.plan_id"
        " group by c.id, job_id, reuses having sum(measured - busy) > 0 order by sum(measured - busy) desc limit $4",
        PARAMS(DB_INT(project_id), DB_TIME(start_of(ctx, project_id, query)), DB_TIME(query->till), DB_INT(limit)));
    WastefulJobList jobs = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &jobs) = (WastefulJob){
            .cluster = row_text(row, "cluster"),
            .cluster_is_listed = row_bool(row, "listed"),
            .simulated = row_bool(row, "simulated"),
            .job_id = row_text(row, "job_id"),
            .submitted_at = row_time(row, "submitted_at"),
            .name = row_text(row, "name"),
            .user = row_text(row, "user_name"),
            .gpus = (int)row_int(row, "gpus"),
            .hours = hours_from_row(row),
        };
    }
    return jobs;
}

bool usage_lacks_jobs(Context *ctx, Id project_id, const UsageQuery *query) {
    return db_exists(ctx,
                     "select from usage_totals t join clusters c on c.id = t.cluster_id"
                     " where c.project_id = $1 and month = coalesce($2, month) limit 1",
                     PARAMS(DB_INT(project_id), query->month));
}

TextList usage_months(Context *ctx, Id project_id) {
    return db_texts(ctx,
                    "select to_char(month, 'YYYY-MM') from generate_series((select date_trunc('month', min(created_at))"
                    " from clusters where project_id = $1), $2, interval '1 month') month order by 1 desc",
                    PARAMS(DB_INT(project_id), DB_TIME(ctx->now)));
}

static const char *decimal(Arena *arena, double value) {
    return value < 0 ? "" : text_format(arena, "%.4f", value);
}

const char *usage_csv(Context *ctx, const UsageQuery *query, UsageRowList rows) {
    Arena *arena = ctx->arena;
    const char *currency = currency_get(ctx);
    Buffer file = {.arena = arena};
    const char *headings[] = {BY_NAMES[query->by],  "period",         "gpu_hours_available", "gpu_hours_allocated",
                              "gpu_hours_measured", "gpu_hours_busy", "idle_share",          "cost",
                              "currency",           "simulated_gpus"};
    csv_write_row(&file, headings, COUNT_OF(headings));
    FOR_EACH (row, rows) {
        const char *cells[COUNT_OF(headings)] = {
            row->name,
            text_or(query->month, "all"),
            decimal(arena, row->available),
            decimal(arena, row->hours.allocated),
            decimal(arena, row->hours.measured),
            decimal(arena, row->hours.measured > 0 ? row->hours.busy : -1),
            decimal(arena, row->idle_share),
            row->cost < 0 ? "" : money_decimal(arena, row->cost),
            currency,
            row->simulated ? "yes" : "no",
        };
        csv_write_row(&file, cells, COUNT_OF(cells));
    }
    return buffer_text(&file);
}
