#include "model/cluster_lifecycle.h"
#include "model/lifecycle_script.h"
#include "model/slurm_change.h"
#include "pages/actions/action.h"
#include "pages/configure/fields.h"
#include "pages/kit/script_field.h"
#include "pages/tables.h"

static void add_script(Request *request, View *view) {
    const char *script = form_raw(&request->form, "lifecycle_script");
    if (!script && !lifecycle_script_exists(request->ctx, request->cluster->id))
        return;
    script_field_add(request, view, "lifecycle_script",
                     script ? script : lifecycle_script_read(request->ctx, request->project, request->cluster->id));
    field_add_sent(request, view, "rerun_lifecycle_script");
    view_set_flag(view, "has_script", true);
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
    frame_send(request, "console/actions/retry.cs", view);
}

static void retry(Request *request) {
    RetryRequest wanted = {
        .lifecycle_script = form_raw(&request->form, "lifecycle_script"),
        .rerun_lifecycle_script = text_equal(form_raw(&request->form, "rerun_lifecycle_script"), "yes"),
        .slurm = slurm_fields_read(request, "slurm."),
    };
    if (cluster_retry(request->ctx, request->project, request->cluster, &wanted))
        action_finish(request, NULL);
    else
        show_dialog(request);
}

const Route retry_routes[] = {
    {"GET", CLUSTER_PATH "/actions/retry", show_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/actions/retry", retry, ACCESS_ADMIN, 0},
    {0},
};
