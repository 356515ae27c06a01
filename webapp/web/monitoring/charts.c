#include <inttypes.h>

#include "model/catalog/plan.h"
#include "model/monitoring/monitoring.h"
#include "model/nodes/node.h"
#include "web/clusters/tab.h"
#include "web/kit/kit.h"
#include "web/monitoring/fields.h"

typedef struct {
    const char *title;
    const char *unit;
    Series first;
    Series last;
    bool of_gpus;
} Chart;

static const Chart CHARTS[] = {
    {"GPU utilisation", "%", SERIES_UTILISATION, SERIES_UTILISATION, true},
    {"GPU memory", "%", SERIES_MEMORY, SERIES_MEMORY, true},
    {"GPU temperature", "°C", SERIES_TEMPERATURE, SERIES_HOTTEST, true},
    {"GPU power", "W", SERIES_POWER, SERIES_POWER, true},
    {"Allocated GPUs", "", SERIES_GPUS_ALLOCATED, SERIES_GPUS, true},
    {"Jobs", "", SERIES_JOBS_RUNNING, SERIES_JOBS_PENDING, false},
    {"Nodes", "", SERIES_NODES_AVAILABLE, SERIES_NODES_UNAVAILABLE, false},
};

static const char *const SERIES_LABELS[SERIES_COUNT] = {
    "Mean",    "In use",    "Mean",        "Hottest",   "Mean per GPU", "Running",
    "Pending", "Available", "Unavailable", "Allocated", "Total",
};

// To one decimal. printf's own way with a double would take most of the page's time.
static const char *figure(Arena *arena, double value) {
    int64_t tenths = (int64_t)(value * 10 + 0.5);
    if (value < 0)
        return NULL;
    return tenths % 10 ? text_format(arena, "%" PRId64 ".%d", tenths / 10, (int)(tenths % 10))
                       : text_format(arena, "%" PRId64, tenths / 10);
}

// The chart reads its figures from the table that stands in for it without scripts.
static void add_chart(View *view, const Chart *chart, int *column) {
    View *item = view_append(view, "charts");
    view_set(item, "title", chart->title);
    view_set(item, "unit", chart->unit);
    view_set_flag(item, "of_gpus", chart->of_gpus);
    view_set_int(item, "first_column", *column);
    view_set_int(item, "width", chart->last - chart->first + 1);
    for (Series series = chart->first; series <= chart->last; series++, ++*column)
        view_set(view_append(item, "series"), "label", SERIES_LABELS[series]);
}

static void add_figures(Arena *arena, View *view, const Monitoring *monitoring, bool has_gpus) {
    LIST_OF(Series) shown = {0};
    int column = 1;
    for (size_t i = 0; i < COUNT_OF(CHARTS); i++) {
        if (CHARTS[i].of_gpus && !has_gpus)
            continue;
        add_chart(view, &CHARTS[i], &column);
        for (Series series = CHARTS[i].first; series <= CHARTS[i].last; series++)
            *LIST_PUSH(arena, &shown) = series;
    }
    for (size_t point = monitoring->count; point-- > 0;) {
        TextList cells = {0};
        bool known = false;
        for (size_t i = 0; i < shown.count; i++) {
            const char *cell = figure(arena, monitoring->values[shown.items[i]][point]);
            known = known || cell;
            text_list_add(arena, &cells, text_or(cell, "—"));
        }
        if (!known)
            continue;
        View *row = view_append(view, "points");
        view_set_time(row, "at", monitoring->from + (Time)point * monitoring->step_ms);
        view_set_texts(row, "cells", cells);
    }
    view_set_time(view, "from", monitoring->from);
    view_set_time(view, "to", monitoring->to);
    view_set_int(view, "step_ms", monitoring->step_ms);
    view_set(view, "step", clock_duration(arena, monitoring->step_ms));
}

static void add_events(View *view, const Monitoring *monitoring) {
    for (size_t i = monitoring->events.count; i-- > 0;) {
        View *item = view_append(view, "events");
        view_set_time(item, "at", monitoring->events.items[i].at);
        view_set(item, "kind", monitoring->events.items[i].kind);
        view_set(item, "text", monitoring->events.items[i].text);
    }
}

static void add_choices(Request *request, View *view, const MonitoringRequest *wanted, const Monitoring *monitoring) {
    Arena *arena = request->arena;
    const char *url = url_with(arena, request->path, NULL, "node", wanted->node);
    TextList ranges = monitoring_ranges(arena);
    for (size_t i = 0; i < ranges.count; i++) {
        View *range = view_append(view, "ranges");
        int digits = (int)bytes_of(ranges.items[i]).size - 1;
        view_format(range, "label", "%.*s %s", digits, ranges.items[i], ranges.items[i] + digits);
        view_set(range, "url", url_with(arena, url, NULL, "range", ranges.items[i]));
        view_set_flag(range, "current", text_equal(ranges.items[i], monitoring->range));
    }
    View *choices = view_child(view, "nodes");
    NodeList nodes = nodes_of_cluster(request->ctx, request->cluster->id);
    FOR_EACH (node, nodes)
        if ((node->roles & NODE_WORKER) && !node->released_at)
            field_add_choice(choices, node->name, text_equal(node->name, wanted->node));
    view_set(view, "url", request->path);
    view_set(view, "range", monitoring->range);
    if (monitoring->range || !monitoring->step_ms) {
        field_add(request, view, "from", wanted->from);
        field_add(request, view, "to", wanted->to);
    } else {
        field_add(request, view, "from", text_format(arena, "%.19s", clock_iso(arena, monitoring->from)));
        field_add(request, view, "to", text_format(arena, "%.19s", clock_iso(arena, monitoring->to)));
    }
}

Handler page_show_monitoring;

void page_show_monitoring(Request *request) {
    const Plan *plan = plan_get(request->ctx, request->cluster->plan_id);
    View *view = plan ? tab_view(request, "monitoring") : NULL;
    if (!view)
        return;
    MonitoringRequest wanted = {0};
    query_read(request, &MONITORING_QUERY, &wanted);
    Monitoring monitoring;
    if (monitoring_read(request->ctx, request->cluster, &wanted, &monitoring)) {
        add_figures(request->arena, view, &monitoring, plan->gpus > 0);
        add_events(view, &monitoring);
    }
    add_choices(request, view, &wanted, &monitoring);
    view_set_flag(view, "simulated", plan->simulated);
    frame_send(request, "console/monitoring/charts.cs", view);
}
