#include "web/kit/kit.h"
#include "web/machines/fields.h"
#include "web/machines/machine_view.h"
#include "web/machines/routes.h"

enum {
    USUAL_ROWS = 50
};

static const Column COLUMNS[] = {
    {"Machine", "name", NULL},       {"Site", "site", "secondary"},  {"Plan", "plan", "secondary"},
    {"Hardware", NULL, "secondary"}, {"Cluster", NULL, "secondary"}, {"State", "state", NULL},
};

static void add_filters(Request *request, View *view, MachineFilter filter) {
    MachineRequest chosen = {.values = {[MACHINE_FIELD_SITE] = filter.site, [MACHINE_FIELD_PLAN] = filter.plan}};
    machine_form_add(request, view, &chosen);
    View *states = field_add(request, view, "state", filter.state);
    for (MachineState state = 0; state < MACHINE_STATE_COUNT; state++) {
        const MachineStateInfo *info = machine_state_info(state);
        view_set(field_add_choice(states, info->name, text_equal(info->name, filter.state)), "label", info->label);
    }
    view_set_flag(view, "filtered", *filter.state || *filter.site || *filter.plan);
}

void page_show_machines(Request *request) {
    Arena *arena = request->arena;
    Listing listing;
    if (!listing_from_query(request, USUAL_ROWS, &listing))
        return;
    MachineFilter filter = {"", "", ""};
    query_read(request, &MACHINE_QUERY, &filter);
    int64_t total = 0;
    MachineList machines = machine_list(request->ctx, filter, &listing, &total);
    if (failed(request->ctx) || table_redirect_past_end(request, &listing, total))
        return;

    View *view = frame_view(request, NAV_MACHINES);
    FOR_EACH (machine, machines) {
        machine_view_fill(request, view_append(view, "machines"), machine);
        view_set_flag(view, "changing", machine->checking);
    }
    size_t offers = machines_offering_keys(request->ctx).count;
    view_set(view, "offers", offers ? text_count(arena, (int64_t)offers, "machine") : NULL);
    add_filters(request, view, filter);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), &listing);
    table_add_search(request, view, &listing, total);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/machines/list.cs", view);
}
