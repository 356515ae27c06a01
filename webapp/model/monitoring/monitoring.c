#include "model/monitoring/monitoring.h"

#include "db/db.h"
#include "model/kit/name.h"

enum {
    POINTS_WANTED = 400,
    LONGEST_DAYS = 400,
    EVENTS_SHOWN = 100
};

static const char *const SERIES_NAMES[SERIES_COUNT] = {
    "utilisation",  "memory",          "temperature",       "hottest",        "power", "jobs_running",
    "jobs_pending", "nodes_available", "nodes_unavailable", "gpus_allocated", "gpus",
};

static const char *const RANGE_NAMES[] = {"1h", "6h", "24h", "7d", "30d"};
static const int64_t RANGE_HOURS[COUNT_OF(RANGE_NAMES)] = {1, 6, 24, 168, 720};

static const char SELECT_EVENTS[] =
    "select * from (select * from ("
    "  select x.at, 'xid' as kind, format(case when x.number < 10000 then '%s: XID %s on GPU %s (%s)'"
    "   else '%s: SXid %s on NVSwitch %s (%s)' end, n.name, x.number, coalesce(x.gpu::text, x.bus), x.severity) as text"
    "  from nodes n join xids x on x.node_id = n.id where n.cluster_id = $1 and $2::bigint in (0, n.id)"
    "  union all select b.at, 'reboot', n.name || ' booted' from nodes n join node_boots b on b.node_id = n.id"
    "  where n.cluster_id = $1 and $2::bigint in (0, n.id) and exists (select from node_boots where node_id = n.id and at < b.at)"
    "  union all select started_at, 'operation', format('%s (%s)', title, state) from operations where cluster_id = $1"
    " ) events where at between $3 and $4 order by at desc limit $5) newest order by at";

const char *series_name(Series series) {
    return SERIES_NAMES[series];
}

TextList monitoring_ranges(Arena *arena) {
    TextList names = {0};
    for (size_t i = 0; i < COUNT_OF(RANGE_NAMES); i++)
        text_list_add(arena, &names, RANGE_NAMES[i]);
    return names;
}

// A browser's field leaves out the seconds, and a person may leave out the time.
static bool read_time(Context *ctx, const char *field, const char *text, Time *time) {
    static const char *const ENDINGS[] = {"", ":00", "T00:00:00"};
    for (size_t i = 0; i < COUNT_OF(ENDINGS); i++)
        if (clock_parse(text_format(ctx->arena, "%s%s", text_or(text, ""), ENDINGS[i]), time) && *time > DAY_MS)
            return true;
    return fail_field(ctx, field, "Give a time such as 2030-01-31T18:00:00Z");
}

static bool read_range(Context *ctx, const MonitoringRequest *request, Monitoring *monitoring) {
    monitoring->to = ctx->now;
    if (text_is_empty(request->from) && text_is_empty(request->to)) {
        int index = text_index(text_or(request->range, RANGE_NAMES[0]), RANGE_NAMES, COUNT_OF(RANGE_NAMES));
        if (index < 0)
            return fail_field(ctx, "range", "Choose one of: %s",
                              text_join(ctx->arena, monitoring_ranges(ctx->arena), ", "));
        monitoring->range = RANGE_NAMES[index];
        monitoring->from = ctx->now - RANGE_HOURS[index] * HOUR_MS;
        return true;
    }
    if (!read_time(ctx, "from", request->from, &monitoring->from) ||
        (!text_is_empty(request->to) && !read_time(ctx, "to", request->to, &monitoring->to)))
        return false;
    if (monitoring->from >= monitoring->to)
        return fail_field(ctx, "to", "The end must come after the start");
    return monitoring->to - monitoring->from <= (Time)LONGEST_DAYS * DAY_MS ||
           fail_field(ctx, "from", "A range may be at most %d days", LONGEST_DAYS);
}

// The finest tier that reaches back far enough and gives few enough points; failing that, the coarsest.
static int64_t choose_step(Context *ctx, const Monitoring *monitoring) {
    return db_int(
        ctx,
        "select coalesce(min(step) filter (where $1::timestamptz - kept <= $2 and step::bigint * $3 >= $4), max(step)) from sample_tiers",
        PARAMS(DB_TIME(ctx->now), DB_TIME(monitoring->from), DB_INT(POINTS_WANTED),
               DB_INT((monitoring->to - monitoring->from) / SECOND_MS)));
}

static void read_points(Context *ctx, Id cluster_id, Id node_id, Monitoring *monitoring) {
    monitoring->from -= monitoring->from % monitoring->step_ms;
    monitoring->count = (size_t)((monitoring->to - monitoring->from) / monitoring->step_ms) + 1;
    for (Series series = 0; series < SERIES_COUNT; series++) {
        monitoring->values[series] = ARENA_ARRAY(ctx->arena, double, monitoring->count);
        for (size_t i = 0; i < monitoring->count; i++)
            monitoring->values[series][i] = -1;
    }
    Rows rows =
        db_query(ctx, "select * from samples where (cluster_id, node_id, step) = ($1, $2, $3) and at between $4 and $5",
                 PARAMS(DB_INT(cluster_id), DB_INT(node_id), DB_INT(monitoring->step_ms / SECOND_MS),
                        DB_TIME(monitoring->from), DB_TIME(monitoring->to)));
    FOR_EACH_ROW (row, rows) {
        size_t point = (size_t)((row_time(row, "at") - monitoring->from) / monitoring->step_ms);
        for (Series series = 0; series < SERIES_COUNT; series++)
            if (!row_is_null(row, SERIES_NAMES[series]))
                monitoring->values[series][point] = row_real(row, SERIES_NAMES[series]);
    }
}

bool monitoring_read(Context *ctx, const Cluster *cluster, const MonitoringRequest *request, Monitoring *monitoring) {
    *monitoring = (Monitoring){0};
    Id node_id = 0;
    if (!text_is_empty(request->node)) {
        node_id = db_int(
            ctx, "select id from nodes where cluster_id = $1 and name = $2 and is_worker and released_at is null",
            PARAMS(DB_INT(cluster->id), request->node));
        if (!node_id)
            return fail_field(ctx, "node", "This cluster has no worker named %s",
                              name_quote(ctx->arena, request->node));
    }
    monitoring->step_ms = read_range(ctx, request, monitoring) ? choose_step(ctx, monitoring) * SECOND_MS : 0;
    if (!monitoring->step_ms)
        return false;
    read_points(ctx, cluster->id, node_id, monitoring);
    Rows rows = db_query(ctx, SELECT_EVENTS,
                         PARAMS(DB_INT(cluster->id), DB_INT(node_id), DB_TIME(monitoring->from),
                                DB_TIME(monitoring->to), DB_INT(EVENTS_SHOWN)));
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &monitoring->events) =
            (MonitoringEvent){row_time(row, "at"), row_text(row, "kind"), row_text(row, "text")};
    return !failed(ctx);
}
