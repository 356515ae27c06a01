// The versions of a cluster's Slurm configuration, and Restore.
#include <inttypes.h>

#include "web/clusters/actions.h"
#include "web/kit/kit.h"
#include "web/slurm_config/dialog_preview.h"
#include "web/slurm_config/editor.h"
#include "web/slurm_config/routes.h"

enum {
    PAGE_SIZE = 25
};

static const Column COLUMNS[] = {
    {"Version", NULL, NULL},       {"Changes", NULL, NULL},        {"Outcome", NULL, NULL},
    {"Author", NULL, "secondary"}, {"Written", NULL, "secondary"},
};

static const StateLook LOOKS[] = {
    {"current", {"In force", "green", "circle-check"}}, {"applied", {"Replaced", "grey", "history"}},
    {"pending", {"Pending", "amber", "clock"}},         {"refused", {"Refused", "red", "circle-x"}},
    {"rolled back", {"Rolled back", "red", "undo-2"}},  {"cancelled", {"Cancelled", "grey", "circle-x"}},
};

static const char *url_of(const Request *request, const char *before, int64_t number, const char *after) {
    return url_in_cluster(request, "%s%" PRId64 "%s", before, number, after);
}

static void fill_version(const Request *request, View *item, const ConfigVersion *version, int64_t current) {
    view_format(item, "name", "Version %" PRId64, version->number);
    view_set(item, "url", url_of(request, "/configuration/versions/", version->number, ""));
    view_set(item, "summary", version->summary);
    view_set(item, "author", text_or(version->author, "Drover"));
    view_set(item, "note", version->note);
    view_set_time(item, "created_at", version->created_at);
    present_state(view_child(item, "look"), LOOKS, COUNT_OF(LOOKS),
                  version->number == current ? "current" : version->state);
}

void page_show_config_history(Request *request) {
    Listing listing;
    if (!listing_from_query(request, PAGE_SIZE, &listing))
        return;
    int64_t total;
    int64_t current = config_history_current(request->ctx, request->cluster->id)->number;
    ConfigVersionList versions = config_history_list(request->ctx, request->cluster->id, &listing, &total);
    View *view = cluster_dialog_view(request);
    FOR_EACH (version, versions)
        fill_version(request, view_append(view, "versions"), version, current);
    if (current)
        view_set(view, "clear_url", url_of(request, "/configuration/versions/", 0, "/restore"));
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/slurm_config/history.cs", view);
}

static const ConfigVersion *version_in_path(Request *request) {
    return config_history_named(request->ctx, request->cluster->id, request_parameter(request, "id"));
}

void page_show_version(Request *request) {
    const ConfigVersion *version = version_in_path(request);
    if (!version)
        return;
    int64_t current = config_history_current(request->ctx, request->cluster->id)->number;
    View *view = cluster_dialog_view(request);
    fill_version(request, view_child(view, "version"), version, current);
    slurm_diffs_add(view, config_history_diff(request->ctx, request->cluster->id, version));
    view_set(view, "history_url", url_in_cluster(request, "/configuration"));
    if (version->number != current) {
        view_set(view, "restore_url", url_of(request, "/configuration/versions/", version->number, "/restore"));
        view_set(view, "edit_url", url_of(request, "/actions/configure?from=", version->number, ""));
    }
    frame_send(request, "console/slurm_config/version.cs", view);
}

void page_restore_version(Request *request) {
    const ConfigVersion *version = version_in_path(request);
    if (!version)
        return;
    SlurmChange change = slurm_dialog_begin(request);
    change.config = version->config;
    change.restores = version;
    View *view = slurm_dialog_view(request, &change, true);
    if (!view)
        return;
    view_format(view, "heading", "Restore Version %" PRId64, version->number);
    view_set(view, "button", "Restore");
    view_set(view, "button_style", "primary");
    frame_send(request, "console/slurm_config/confirm.cs", view);
}
