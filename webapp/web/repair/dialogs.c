// The dialogs that steer repairs: the mode, and approval.
#include "model/repair/incident_approval.h"
#include "model/repair/repair_mode.h"
#include "slurm/hostlist.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/repair/fields.h"
#include "web/repair/incident_view.h"
#include "web/repair/routes.h"

void page_set_repair_mode(Request *request) {
    const char *nodes_url = url_in_cluster(request, "/nodes");
    OneText mode = {0};
    if (input_read(request, &REPAIR_MODE_INPUT, &mode) &&
        repair_mode_set(request->ctx, request->project, request->cluster, mode.text)) {
        respond_notice(request, dialog_back_url(request, nodes_url), "Auto-repair is set to %s.", mode.text);
        return;
    }
    View *view = dialog_view(request, NAV_CLUSTERS, nodes_url);
    field_add(request, view, "mode", repair_mode_name(repair_mode_of(request->ctx, request->cluster->id)));
    view_set(view, "dialog.manual", "/docs/incidents#approving");
    frame_send(request, "console/repair/mode.cs", view);
}

static void set_nodes(Arena *arena, View *view, const char *name, TextList nodes) {
    view_set(view, name, nodes.count ? hostlist_compress(arena, nodes) : NULL);
}

void page_approve_repair(Request *request) {
    const char *list_url = url_in_cluster(request, "/incidents");
    Id id = incident_to_approve(request);
    Approval approval;
    if (request_is_read(request)) {
        approval = incident_preview_approval(request->ctx, request->cluster, id);
    } else if (incident_approve(request->ctx, request->project, request->cluster, id, &approval)) {
        respond_notice(request, dialog_back_url(request, list_url), "The repair of %s was approved.",
                       hostlist_compress(request->arena, approval.nodes));
        return;
    }
    if (request->ctx->error.kind == ERROR_NOT_FOUND)
        return;
    View *view = dialog_view(request, NAV_CLUSTERS, list_url);
    dialog_block(view, approval.obstacle);
    view_set(view, "dialog.manual", "/docs/incidents#approving");
    view_set_flag(view, "all_waiting", id == ALL_WAITING);
    set_nodes(request->arena, view, "left_out", approval.left_out);
    set_nodes(request->arena, view, "nodes", approval.nodes);
    set_nodes(request->arena, view, "power_cut", approval.power_cut);
    set_nodes(request->arena, view, "no_power", approval.no_power);
    FOR_EACH (job, approval.jobs) {
        View *row = view_append(view, "jobs");
        view_set(row, "id", job->id);
        view_set(row, "name", job->name);
        view_set(row, "user", job->user);
        view_set(row, "effect", job->effect);
    }
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    frame_send(request, "console/repair/approve.cs", view);
}
