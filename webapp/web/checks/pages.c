// Active checks, below the Nodes tab: the latest results, their history, and the two dialogs.
#include <inttypes.h>

#include "model/checks/check.h"
#include "model/checks/check_result.h"
#include "model/checks/check_schedule.h"
#include "model/nodes/worker.h"
#include "web/checks/fields.h"
#include "web/checks/routes.h"
#include "web/clusters/tab.h"
#include "web/kit/kit.h"

#define MANUAL "/docs/active-checks"

enum {
    PAGE_SIZE = 50
};

static const char *const TEST_LABELS[TEST_COUNT] = {"DCGM", "All-reduce", "Pair all-reduce", "RDMA"};

static const StateLook VERDICTS[] = {
    {"passed", {"Passed", "green", "circle-check"}},
    {"warning", {"Warning", "amber", "triangle-alert"}},
    {"failed", {"Failed", "red", "circle-x"}},
    {"not_run", {"Not run", "grey", "circle-minus"}},
};

static const char *history_url(const Request *request, const char *worker) {
    const char *url = url_in_cluster(request, "/checks/history");
    return worker ? text_format(request->arena, "%s?node=%s", url, url_encode(request->arena, worker)) : url;
}

static void present_result(Arena *arena, View *view, const CheckResult *result) {
    static const char *const OCCASIONS[] = {"join", "repair", "schedule", "demand"};
    static const char *const PHRASES[] = {"on joining", "after a repair", "on schedule", "on demand"};
    present_state(view_child(view, "verdict"), VERDICTS, COUNT_OF(VERDICTS), result->verdict);
    view_set_int(view, "id", result->id);
    view_set(view, "test", TEST_LABELS[text_index(result->test, CHECK_TEST_NAMES, TEST_COUNT)]);
    view_format(view, "occasion", "Level %d, %s", result->level,
                PHRASES[text_index(result->occasion, OCCASIONS, COUNT_OF(OCCASIONS))]);
    view_set_time(view, "at", result->at);
    view_set(view, "detail", result->detail);
    view_set(view, "consequence", result->consequence);
    view_set(view, "evidence", result->evidence);
    view_set_flag(view, "is_former", result->is_former);
    if (result->bandwidth < 0)
        return;
    view_format(view, "bandwidth", "%.4g %s", result->bandwidth, result->unit);
    TextList against = {0};
    if (result->floor >= 0)
        text_list_format(arena, &against, "floor %.4g", result->floor);
    if (result->median >= 0)
        text_list_format(arena, &against, "median %.4g", result->median);
    if (result->partners.count)
        text_list_format(arena, &against, "with %s", text_join(arena, result->partners, " and "));
    view_set(view, "against", text_join(arena, against, ", "));
}

static View *checks_view(Request *request, Listing *listing) {
    View *view = listing_from_query(request, PAGE_SIZE, listing) ? tab_view(request, "nodes") : NULL;
    if (!view)
        return NULL;
    CheckSchedule schedule = check_schedule_of(request->ctx, request->cluster->id);
    view_set(view, "tab_manual", MANUAL);
    view_set(view, "nodes_url", url_in_cluster(request, "/nodes"));
    view_set(view, "latest_url", url_in_cluster(request, "/checks"));
    view_set(view, "history_url", history_url(request, NULL));
    view_set_flag(view, "simulated", request->cluster->simulated);
    view_set(view, "schedule", "off");
    if (schedule.every_hours)
        view_format(view, "schedule", "level %" PRId64 " every %" PRId64 " h", schedule.level, schedule.every_hours);
    const Action *action = action_named(CHECK_KIND);
    if (!action_is_permitted(action, request->project))
        return view;
    view_set(view, "schedule_url", url_in_cluster(request, "/check-schedule"));
    if (!action_refusal(request->ctx, action, request->cluster))
        view_set(view, "run_url", url_in_cluster(request, "/actions/check"));
    return view;
}

static void add_worker_row(Request *request, View *view, const char *worker, CheckResultList latest) {
    View *row = view_append(view, "workers");
    view_set(row, "name", worker);
    view_set(row, "url", history_url(request, worker));
    for (CheckTest test = 0; test < TEST_COUNT; test++) {
        View *cell = view_append(row, "cells");
        view_set(cell, "test", TEST_LABELS[test]);
        FOR_EACH (result, latest)
            if (text_equal(result->node, worker) && text_equal(result->test, CHECK_TEST_NAMES[test]))
                present_result(request->arena, cell, result);
    }
}

// Workers with a failure come first, then those with a warning.
static TextList workers_by_urgency(Request *request, CheckResultList latest) {
    NodeList nodes = nodes_of_cluster(request->ctx, request->cluster->id);
    TextList failing = {0};
    TextList warned = {0};
    FOR_EACH (result, latest)
        if (text_equal(result->verdict, "failed") || text_equal(result->verdict, "warning"))
            text_list_add(request->arena, text_equal(result->verdict, "failed") ? &failing : &warned, result->node);
    TextList ordered = {0};
    for (int rank = 0; rank < 3; rank++)
        FOR_EACH (node, nodes)
            if (node->roles & NODE_WORKER &&
                rank == (text_list_has(failing, node->name) ? 0 : 2 - text_list_has(warned, node->name)))
                text_list_add(request->arena, &ordered, node->name);
    return ordered;
}

void page_show_checks(Request *request) {
    Listing listing;
    View *view = checks_view(request, &listing);
    if (!view)
        return;
    int64_t total;
    CheckResultList latest = check_result_list(request->ctx, request->cluster->id, request->project->role,
                                               &(CheckFilter){.latest = true}, &(Listing){0}, &total);
    TextList workers = workers_by_urgency(request, latest);
    total = (int64_t)workers.count;
    if (table_redirect_past_end(request, &listing, total))
        return;
    for (int64_t i = listing.offset; workers.items && i < total && i < listing.offset + listing.limit; i++)
        add_worker_row(request, view, workers.items[i], latest);
    Column columns[1 + TEST_COUNT] = {{.label = "Worker"}};
    for (CheckTest test = 0; test < TEST_COUNT; test++)
        columns[1 + test].label = TEST_LABELS[test];
    table_add_columns(request, view, columns, COUNT_OF(columns), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/checks/latest.cs", view);
}

void page_show_check_history(Request *request) {
    static const Column COLUMNS[] = {{.label = "When"}, {.label = "Worker"}, {.label = "Test"}, {.label = "Result"}};
    Listing listing;
    View *view = checks_view(request, &listing);
    if (!view)
        return;
    CheckFilter filter = {0};
    query_read(request, &CHECK_QUERY, &filter);
    int64_t total = 0;
    CheckResultList results =
        check_result_list(request->ctx, request->cluster->id, request->project->role, &filter, &listing, &total);
    if (failed(request->ctx) || table_redirect_past_end(request, &listing, total))
        return;
    FOR_EACH (result, results) {
        View *row = view_append(view, "results");
        present_result(request->arena, row, result);
        view_set(row, "node", result->node);
        view_set(row, "url", history_url(request, result->node));
    }
    if (node_is_worker_name(filter.node))
        table_add_filter(request, view, "node", filter.node, filter.node);
    for (size_t i = 0; i < COUNT_OF(VERDICTS); i++)
        table_add_filter(request, view, "verdict", VERDICTS[i].state, VERDICTS[i].look.label);
    view_set_flag(view, "is_history", true);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/checks/history.cs", view);
}

static void add_levels(Request *request, View *view, int64_t chosen) {
    static const char *const LEVELS[][2] = {
        {"1", "DCGM's short diagnostic, and all-reduce within each worker. Under a minute."},
        {"2", "DCGM's medium diagnostic, and all-reduce and RDMA between pairs too. Some minutes."},
        {"3", "The same with DCGM's long diagnostic, which stresses the GPUs. A quarter of an hour or more."},
    };
    View *field = field_add(request, view, "level", NULL);
    for (size_t i = 0; i < COUNT_OF(LEVELS); i++)
        view_set(field_add_choice(field, LEVELS[i][0], chosen == (int64_t)i + 1), "about", LEVELS[i][1]);
}

void checks_add_choices(Request *request, View *view, const ActionRequest *wanted) {
    add_levels(request, view, wanted->level ? wanted->level : CHECK_SHORT);
    View *field = field_add(request, view, "nodes", NULL);
    WorkerList workers = worker_list(request->ctx, request->cluster->id);
    FOR_EACH (worker, workers) {
        View *choice = field_add_choice(field, worker->name, text_list_has(wanted->nodes, worker->name));
        view_set(choice, "state", worker_state_label(worker));
        view_set(choice, "reason", worker->slurm ? worker->slurm->reason : NULL);
    }
}

void page_schedule_checks(Request *request) {
    const char *checks_url = url_in_cluster(request, "/checks");
    CheckSchedule wanted = check_schedule_of(request->ctx, request->cluster->id);
    if (input_read(request, &CHECK_SCHEDULE_INPUT, &wanted) &&
        check_schedule_set(request->ctx, request->project, request->cluster, wanted)) {
        respond_redirect(request, dialog_back_url(request, checks_url),
                         wanted.every_hours ? "Saved the schedule." : "Scheduled checks are off.");
        return;
    }
    View *view = dialog_view(request, NAV_CLUSTERS, checks_url);
    const char *typed = form_raw(&request->form, "every_hours");
    field_add(request, view, "every_hours",
              text_or(typed, text_format(request->arena, "%" PRId64, wanted.every_hours)));
    add_levels(request, view, wanted.level);
    view_set(view, "dialog.manual", MANUAL "#the-schedule");
    view_set_int(view, "hours_limit", CHECK_HOURS_LIMIT);
    frame_send(request, "console/checks/schedule.cs", view);
}
