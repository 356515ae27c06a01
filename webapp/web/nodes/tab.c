#include <strings.h>

#include "web/clusters/tab.h"
#include "web/kit/age.h"
#include "web/kit/kit.h"
#include "web/nodes/fields.h"
#include "web/nodes/heads.h"
#include "web/nodes/worker_view.h"
#include "web/repair/incident_view.h"

enum {
    ROWS_SHOWN = 50
};

static const Column GPU_COLUMNS[] = {
    {"Node", NULL, NULL},
    {"State", NULL, NULL},
    {"Health", NULL, NULL},
    {"Allocated", NULL, "secondary"},
    {"Utilisation", NULL, "secondary"},
    {"Memory", NULL, "number secondary"},
    {"Temperature", NULL, "number secondary"},
    {"Power", NULL, "number secondary"},
    {"GPUs", NULL, "center secondary"},
};

static const Column CPU_COLUMNS[] = {
    {"Node", NULL, NULL},       {"State", NULL, NULL},
    {"Health", NULL, NULL},     {"Allocated", NULL, "secondary"},
    {"CPU", NULL, "secondary"}, {"Memory", NULL, "number secondary"},
};

static const char *const STATES[] = {"Idle", "Mixed", "Allocated", "DOWN", "UNKNOWN"};

// A chip that switches one filter on, or off again. Unless `always`, one that would find nothing is left out.
static View *add_filter(Request *request, View *view, WorkerList workers, const char *name, const char *value,
                        bool always) {
    bool by_state = text_equal(name, "state");
    int64_t count = 0;
    FOR_EACH (worker, workers)
        count += worker_fits(worker, NULL, by_state ? value : NULL, by_state ? NULL : value);
    bool chosen = strcasecmp(form_text(request->arena, &request->query, name), value) == 0;
    if (!count && !chosen && !always)
        return NULL;
    Form others = {0};
    for (size_t i = 0; i < request->query.count; i++)
        if (!text_equal(request->query.items[i].name, "offset"))
            *LIST_PUSH(request->arena, &others) = request->query.items[i];
    View *filter = view_append(view, name);
    view_set(filter, "label", value);
    view_set(filter, "url", url_with(request->arena, request->path, &others, name, chosen ? NULL : value));
    view_set_int(filter, "count", count);
    view_set_flag(filter, "chosen", chosen);
    return filter;
}

static void add_filters(Request *request, View *view, WorkerList workers, bool has_gpus) {
    View *filters = view_child(view, "filters");
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        add_filter(request, filters, workers, "state", STATES[i], false);
    for (Health health = HEALTH_COUNT; health-- > 0;) {
        View *filter = add_filter(request, filters, workers, "health", health_label(health),
                                  health == HEALTH_XID_ERROR && has_gpus);
        if (filter && health == HEALTH_XID_ERROR)
            view_set(filter, "label", "XID Errors");
    }
}

// The colour is the allocation, and the icon the health.
static void add_tile(const Request *request, View *view, const Worker *worker, bool fits) {
    View *tile = view_append(view, "tiles");
    int state = text_index(worker_state_label(worker), STATES, COUNT_OF(STATES));
    view_set(tile, "state", text_lower(request->arena, state < 0 ? "UNKNOWN" : STATES[state]));
    view_format(tile, "title", "%s: %s, %s", worker->name, worker_state_label(worker), health_label(worker->health));
    view_set(tile, "number", text_starts_with(worker->name, "worker-") ? worker->name + sizeof "worker" : worker->name);
    view_set(tile, "url", worker_url(request, worker, ""));
    view_set_flag(tile, "dimmed", !fits);
    if (worker->health != HEALTH_HEALTHY)
        present_health(view_child(tile, "health"), worker->health);
}

static int64_t add_workers(Request *request, View *view, WorkerList workers, const Listing *listing) {
    NodeFilter filter = {0};
    query_read(request, &NODE_QUERY, &filter);
    OpenIncidentList open = incidents_open(request->ctx, request->cluster->id, 0);
    incidents_add_links(request, view, open);
    int64_t total = 0;
    bool any_is_sliced = false;
    FOR_EACH (worker, workers)
        any_is_sliced = any_is_sliced || (worker->slurm && worker->slurm->mig_slices);
    WorkerSliceList slices =
        any_is_sliced ? gpu_slices_of_node(request->ctx, request->cluster->id, NULL) : (WorkerSliceList){0};
    FOR_EACH (worker, workers) {
        bool fits = worker_fits(worker, listing->search, filter.state, filter.health);
        add_tile(request, view, worker, fits);
        if (!fits || ++total <= listing->offset || total > listing->offset + listing->limit)
            continue;
        View *row = view_append(view, "workers");
        present_worker(request, row, worker);
        incident_mark_worker(request, row, open, worker->id);
        view_set(row, "slices", gpu_slices_in_words(request->arena, slices, worker->name));
        if (worker->cpu_percent >= 0)
            view_set_int(row, "cpu", worker->cpu_percent);
        view_set(row, "host_memory", present_space(request->arena, worker->memory));
    }
    return total;
}

static void add_sources(Request *request, View *view, WorkerList workers) {
    TextList sources = {0};
    Time oldest = 0;
    FOR_EACH (worker, workers) {
        if (worker->gpu_source && !text_list_has(sources, worker->gpu_source))
            text_list_add(request->arena, &sources, worker->gpu_source);
        if (worker->fresh && (!oldest || worker->read_at < oldest))
            oldest = worker->read_at;
    }
    view_set(view, "sources", text_join(request->arena, sources, " and "));
    if (oldest)
        age_set(request->arena, view, "age", request->ctx->now - oldest);
}

Handler page_show_nodes;

void page_show_nodes(Request *request) {
    Listing listing;
    View *view = listing_from_query(request, ROWS_SHOWN, &listing) ? tab_view(request, "nodes") : NULL;
    if (!view)
        return;
    WorkerList workers = worker_list(request->ctx, request->cluster->id);
    bool has_gpus = workers.count && workers.items[0].gpus_planned;
    int64_t total = add_workers(request, view, workers, &listing);
    if (table_redirect_past_end(request, &listing, total))
        return;
    add_filters(request, view, workers, has_gpus);
    add_sources(request, view, workers);
    // A search or a filter is for workers, and they should then come first.
    if (total == (int64_t)workers.count)
        present_heads(request, view);
    table_add_columns(request, view, has_gpus ? GPU_COLUMNS : CPU_COLUMNS,
                      has_gpus ? COUNT_OF(GPU_COLUMNS) : COUNT_OF(CPU_COLUMNS), NULL);
    table_add_search(request, view, &listing, total);
    table_add_pager(request, view, &listing, total);
    view_set(view, "checks_url", url_in_cluster(request, "/checks"));
    view_set_flag(view, "has_gpus", has_gpus);
    view_set_flag(view, "simulated", request->cluster->simulated);
    frame_send(request, "console/nodes/tab.cs", view);
}
