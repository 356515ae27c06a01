// The list of a cluster's incidents, and the page of one. Both lie below the Nodes tab.
#include <inttypes.h>

#include "model/repair/incident_approval.h"
#include "web/clusters/tab.h"
#include "web/kit/kit.h"
#include "web/repair/fields.h"
#include "web/repair/incident_view.h"
#include "web/repair/routes.h"

enum {
    ROWS_SHOWN = 25
};

static const Column COLUMNS[] = {
    {"Incident", NULL, NULL},
    {"State", NULL, NULL},
    {"Began", NULL, "secondary"},
    {"Jobs hit", NULL, "secondary"},
    {"GPU-hours lost", NULL, "number secondary"},
};

// The record outlasts the workers, so it moves below Details when Nodes closes.
static View *incidents_view(Request *request) {
    bool is_running = request->cluster->status == STATUS_RUNNING;
    View *view = tab_view(request, is_running ? "nodes" : "details");
    if (!view)
        return NULL;
    view_set(view, "tab_manual", "/docs/incidents");
    view_set(view, "nodes_url", is_running ? url_in_cluster(request, "/nodes") : NULL);
    return view;
}

static void add_filters(Request *request, View *view, const IncidentFilter *filter) {
    static const char *const STATES[] = {"open", "waiting", "resolved"};
    static const char *const LABELS[] = {"Open", "Waiting for a person", "Resolved"};
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        table_add_filter(request, view, "state", STATES[i], LABELS[i]);
    const char *const others[][3] = {
        {"state", "State", text_index(filter->state, STATES, COUNT_OF(STATES)) < 0 ? filter->state : NULL},
        {"kind", "Kind", filter->kind},
        {"node", "Node", filter->node},
        {"job", "Job", filter->job},
    };
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (!text_is_empty(others[i][2]))
            table_add_filter(request, view, others[i][0], others[i][2],
                             text_format(request->arena, "%s: %s", others[i][1], others[i][2]));
}

void page_show_incidents(Request *request) {
    Listing listing;
    IncidentFilter filter = {.cluster_id = request->cluster->id};
    int64_t total;
    if (!listing_from_query(request, ROWS_SHOWN, &listing))
        return;
    query_read(request, &INCIDENT_QUERY, &filter);
    IncidentList incidents = incident_list(request->ctx, &filter, &listing, &total);
    if (failed(request->ctx) || table_redirect_past_end(request, &listing, total))
        return;
    View *view = incidents_view(request);
    if (!view)
        return;
    FOR_EACH (incident, incidents)
        incident_fill(request, view_append(view, "incidents"), incident);
    incidents_add_links(request, view, (OpenIncidentList){0});
    add_filters(request, view, &filter);
    view_set_flag(view, "is_filtered", request->query.count > 0);
    view_set_flag(view, "simulated", request->cluster->simulated);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    table_add_search(request, view, &listing, total);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/repair/list.cs", view);
}

static void add_steps(Request *request, View *view, const Incident *incident) {
    IncidentStepList steps = incident_steps(request->ctx, incident->id);
    FOR_EACH (step, steps) {
        View *row = view_append(view, "steps");
        view_set_time(row, "at", step->at);
        view_set(row, "text", step->text);
        if (step->at > incident->began_at)
            view_set(row, "after", clock_duration(request->arena, step->at - incident->began_at));
        if (step->operation_id)
            view_set(row, "url", url_in_cluster(request, "/activity/%" PRId64, step->operation_id));
    }
}

void page_show_incident(Request *request) {
    const Incident *incident = incident_find(request->ctx, request->cluster->id, request_id_parameter(request, "id"));
    View *view = incident ? incidents_view(request) : NULL;
    if (!view)
        return;
    bool is_running = request->cluster->status == STATUS_RUNNING;
    View *shown = view_child(view, "incident");
    incident_fill(request, shown, incident);
    add_steps(request, view, incident);
    if (is_running && !incident->node_is_gone)
        view_set(shown, "node_url", url_in_cluster(request, "/nodes/%s", url_encode(request->arena, incident->node)));
    if (is_running && request->project->role >= ROLE_ADMIN && incident_awaits_approval(incident->state))
        view_set(shown, "approve_url", url_in_cluster(request, "/incidents/%" PRId64 "/approve", incident->id));
    view_set_flag(shown, "evidence_is_simulated",
                  incident->simulated && !text_equal(incident->kind, "silence") && !text_equal(incident->kind, "boot"));
    view_set_flag(shown, "gave_up", text_equal(incident->state, "attention"));
    view_set(view, "incidents_url", url_in_cluster(request, "/incidents"));
    frame_send(request, "console/repair/incident.cs", view);
}
