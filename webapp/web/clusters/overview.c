#include "model/clusters/overview.h"
#include "model/clusters/action.h"
#include "web/clusters/tab.h"
#include "web/jobs/job_view.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/repair/incident_view.h"

enum {
    HAND_MADE_SHOWN = 100
};

static const char *const KIND_LABELS[HAND_MADE_KIND_COUNT] = {"Reservation", "QOS", "Account limits", "User limits",
                                                              "Node feature"};

static const Column COLUMNS[] = {
    {"Partition", NULL, NULL},          {"State", NULL, NULL},    {"Nodes", NULL, "secondary"},
    {"GPUs", NULL, "number secondary"}, {"Max time", NULL, NULL}, {"Default time", NULL, "secondary"},
    {"Actions", NULL, "number"},
};

static const struct {
    const char *verdict;
    const char *label;
    const char *tone;
    const char *icon;
} VERDICTS[] = {
    {"ok", "Healthy", "green", "circle-check"},
    {"warning", "Warning", "amber", "triangle-alert"},
    {"fault", "Fault", "red", "circle-x"},
    {"unknown", "No data", "grey", "circle-dashed"},
};

static void add_health(View *view, const HealthCheck *check) {
    size_t i = 0;
    while (i + 1 < COUNT_OF(VERDICTS) && !text_equal(VERDICTS[i].verdict, check->verdict))
        i++;
    View *item = view_append(view, "health");
    view_set(item, "name", check->name);
    view_set(item, "detail", check->detail);
    view_set(item, "label", VERDICTS[i].label);
    view_set(item, "tone", VERDICTS[i].tone);
    view_set(item, "icon", VERDICTS[i].icon);
}

static const char *limit_text(Arena *arena, int64_t minutes) {
    return minutes == DURATION_UNLIMITED ? "∞" : minutes ? duration_in_words(arena, minutes) : NULL;
}

static void add_settings(View *row, ConfSettings settings) {
    for (size_t i = 0; i < settings.count; i++) {
        View *setting = view_append(row, "settings");
        view_set(setting, "key", settings.items[i].key);
        view_set(setting, "value", settings.items[i].value);
    }
}

static void add_hand_made(View *view, HandMadeList things) {
    for (size_t i = 0; i < things.count && i < HAND_MADE_SHOWN; i++) {
        const HandMade *thing = &things.items[i];
        View *row = view_append(view, "hand_made");
        view_set(row, "kind", KIND_LABELS[thing->kind]);
        view_set(row, "name", thing->name);
        add_settings(row, thing->settings);
        if (!thing->reservation)
            continue;
        view_set_time(row, "starts_at", thing->reservation->starts_at);
        view_set_time(row, "ends_at", thing->reservation->ends_at);
        view_set_flag(row, "active", thing->reservation->active);
    }
    if (things.count > HAND_MADE_SHOWN)
        view_set_int(view, "hand_made_left_out", (int64_t)things.count - HAND_MADE_SHOWN);
}

static void add_partition(const Request *request, View *view, const PartitionInfo *partition) {
    View *row = view_append(view, "partitions");
    view_set(row, "name", partition->name);
    view_set_flag(row, "managed", partition->managed);
    view_set_flag(row, "disabled", partition->disabled);
    if (partition->stored)
        view_format(row, "edit_base", "%s%s", url_in_cluster(request, "/partitions/"), partition->name);
    if (!partition->live)
        return;
    view_set(row, "url", url_with(request->arena, job_url(request, NULL), &(Form){0}, "partition", partition->name));
    view_set_flag(row, "is_default", partition->is_default);
    view_set_flag(row, "by_hand", partition->by_hand);
    view_set(row, "changed", text_join(request->arena, partition->changed, ", "));
    add_settings(row, partition->settings);
    bool up = text_equal(partition->state, "UP");
    view_set(row, "state.label", partition->state);
    view_set(row, "state.tone", up ? "green" : "amber");
    view_set(row, "state.icon", up ? "circle-check" : "pause");
    view_set(row, "node_list", partition->node_list);
    view_set(row, "node_count", text_count(request->arena, partition->node_count, "node"));
    view_set_int(row, "gpus", partition->gpus);
    view_set(row, "max_time", limit_text(request->arena, partition->max_minutes));
    view_set(row, "default_time", limit_text(request->arena, partition->default_minutes));
}

static void add_figures(View *view, const Overview *overview) {
    view_set_int(view, "gpus.total", overview->gpus);
    if (overview->mig_slices)
        view_set_int(view, "gpus.slices", overview->mig_slices);
    view_set_int(view, "gpus.allocated", overview->gpus_allocated);
    view_set_int(view, "gpus.unavailable", overview->gpus_unavailable);
    if (overview->gpus_busy >= 0)
        view_set_int(view, "gpus.busy", overview->gpus_busy);
    view_set_int(view, "jobs.running", overview->jobs_running);
    view_set_int(view, "jobs.pending", overview->jobs_pending);
}

Handler page_show_overview;

void page_show_overview(Request *request) {
    View *view = tab_view(request, "overview");
    if (!view)
        return;
    Overview overview = overview_get(request->ctx, request->cluster);
    if (overview.known)
        add_figures(view, &overview);
    for (size_t i = 0; i < overview.health.count; i++)
        add_health(view, &overview.health.items[i]);
    for (size_t i = 0; i < overview.partitions.count; i++)
        add_partition(request, view, &overview.partitions.items[i]);
    add_hand_made(view, overview.hand_made);
    incidents_add_lost_time(request, view);
    bool may_edit = action_is_permitted(action_named("configure"), request->project);
    if (may_edit)
        view_set(view, "cluster_url", url_in_cluster(request, "%s", ""));
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_edit, NULL);
    snapshot_add(request, view, "accounting", SOURCE_ACCOUNTING);
    view_set_flag(view, "simulated", request->cluster->simulated);
    view_set(view, "jobs_url", job_url(request, NULL));
    frame_send(request, "console/clusters/overview.cs", view);
}
