// The Retry dialog of a failed creation, and the lifecycle script's own, which shares its fields.
#include "model/clusters/cluster_lifecycle.h"
#include "model/clusters/lifecycle_script.h"
#include "model/slurm_config/slurm_change.h"
#include "pages/actions/action.h"
#include "pages/configure/fields.h"
#include "pages/kit/script_field.h"
#include "pages/tables.h"

static LifecycleScriptChange sent_script(const Request *request) {
    return (LifecycleScriptChange){.text = form_raw(&request->form, "lifecycle_script"),
                                   .skip = text_equal(form_raw(&request->form, "skip_lifecycle_script"), "yes"),
                                   .rerun = text_equal(form_raw(&request->form, "rerun_lifecycle_script"), "yes")};
}

static void add_script(Request *request, View *view) {
    LifecycleScriptChange shown = sent_script(request);
    view_set_flag(view, "has_script", shown.text || lifecycle_script_exists(request->ctx, request->cluster->id));
    if (!shown.text) {
        shown.text = lifecycle_script_read(request->ctx, request->project, request->cluster->id);
        shown.skip = lifecycle_script_is_skipped(request->ctx, request->cluster->id);
    }
    script_field_add(request, view, "lifecycle_script", shown.text);
    field_add(request, view, "skip_lifecycle_script", shown.skip ? "yes" : NULL);
    field_add_sent(request, view, "rerun_lifecycle_script");
}

static void add_slurm(Request *request, View *view) {
    SlurmConfig sent = slurm_fields_read(request, "slurm.");
    SlurmConfig stored = slurm_change_portable(request->ctx, request->cluster);
    if (*slurm_config_summary(request->arena, &stored))
        slurm_fields_add(request, view, "slurm.", sent.extra_conf ? &sent : &stored, NULL, request->cluster->image_id);
}

static void show_dialog(Request *request) {
    View *view = action_dialog_view(request, ACTION_RETRY);
    if (!view)
        return;
    add_script(request, view);
    add_slurm(request, view);
    frame_send(request, "console/clusters/actions/retry.cs", view);
}

static void retry(Request *request) {
    RetryRequest wanted = {.script = sent_script(request), .slurm = slurm_fields_read(request, "slurm.")};
    if (cluster_retry(request->ctx, request->project, request->cluster, &wanted))
        action_finish(request, NULL);
    else
        show_dialog(request);
}

static void show_script_dialog(Request *request) {
    View *view = cluster_dialog_view(request);
    const char *obstacle = lifecycle_script_obstacle(request->cluster);
    view_set(view, "dialog.obstacle", obstacle);
    view_set_flag(view, "dialog.blocked", obstacle != NULL);
    add_script(request, view);
    frame_send(request, "console/clusters/actions/lifecycle_script.cs", view);
}

static void change_script(Request *request) {
    LifecycleScriptChange change = sent_script(request);
    if (lifecycle_script_change(request->ctx, request->project, request->cluster, &change))
        action_finish(request, "The lifecycle script is saved. It counts for every node that is set up from now on.");
    else
        show_script_dialog(request);
}

const Route retry_routes[] = {
    {"GET", CLUSTER_PATH "/lifecycle-script", show_script_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/lifecycle-script", change_script, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_PATH "/actions/retry", show_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/actions/retry", retry, ACCESS_ADMIN, 0},
    {0},
};
