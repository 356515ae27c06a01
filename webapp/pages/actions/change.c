// The dialogs of the actions in model/clusters/change.h. Where a choice decides what happens, the preview is a second
// page.
#include "model/clusters/cluster.h"
#include "pages/actions/action.h"
#include "pages/actions/change_choices.h"
#include "pages/jobs/job_view.h"
#include "pages/tables.h"

typedef struct {
    const char *heading; // of the page with the preview; NULL for the plan's title
    const char *button;
    const char *first_page; // NULL where there is only the one
    ChangeChoices *add_choices;
} ChangeDialog;

static const ChangeDialog DIALOGS[CHANGE_COUNT] = {
    [CHANGE_SSH_KEYS] = {"Update SSH Keys", "Update SSH Keys", NULL, choices_add_keys},
    [CHANGE_IMAGE] = {"Confirm Image Update", "Update Image", "console/clusters/actions/update_image.cs",
                      choices_add_images},
    [CHANGE_SCALE] = {NULL, "Scale Cluster", "console/clusters/actions/scale.cs", choices_add_size},
    [CHANGE_RESTART_WORKERS] = {"Restart All Workers", "Restart Workers", NULL, NULL},
    [CHANGE_RESTART_CLUSTER] = {"Restart Cluster", "Restart Cluster", NULL, NULL},
    [CHANGE_RESTART_LOGIN] = {"Restart Login Service", "Restart", NULL, NULL},
    [CHANGE_RECONFIGURE] = {"Reconfigure Cluster", "Reconfigure", NULL, NULL},
    [CHANGE_REPLACE] = {NULL, "Replace", NULL, NULL},
};

// The first page asks for a difference. The second sends the size that it showed.
static void read_size(Request *request, ChangeRequest *wanted) {
    const Form *form = &request->form;
    bool down = text_equal(form_raw(form, "direction"), "down");
    int64_t count = 0;
    if (down)
        wanted->remove = form_texts(request->arena, form, "remove");
    if (text_to_int(form_raw(form, "workers"), 1, WORKER_LIMIT, &wanted->workers))
        return;
    if (wanted->remove.count)
        count = (int64_t)wanted->remove.count;
    else if (!text_to_int(form_text(request->arena, form, "count"), 1, WORKER_LIMIT, &count))
        fail_field(request->ctx, "workers", "Enter a whole number from 1 to %d", WORKER_LIMIT);
    wanted->workers =
        down && count > request->cluster->workers ? 0 : request->cluster->workers + (down ? -count : count);
}

static ChangeRequest read_change(Request *request) {
    return (ChangeRequest){
        .change = change_in_path(request->path),
        .when = form_raw(&request->form, "when"),
        .ssh_keys = form_texts(request->arena, &request->form, "ssh_keys"),
        .image = form_text(request->arena, &request->form, "image"),
        .node = change_in_path(request->path) == CHANGE_REPLACE ? request_parameter(request, "node") : NULL,
    };
}

static View *open_dialog(Request *request, const ChangeRequest *wanted) {
    Action action = change_action(wanted->change);
    return action == ACTION_COUNT ? cluster_dialog_view(request) : action_dialog_view(request, action);
}

static void send_first_page(Request *request, const ChangeRequest *wanted) {
    View *view = open_dialog(request, wanted);
    if (!view)
        return;
    DIALOGS[wanted->change].add_choices(request, view, wanted);
    frame_send(request, DIALOGS[wanted->change].first_page, view);
}

static void add_preview(Request *request, View *view, const ChangeRequest *wanted, const ChangePlan *plan) {
    View *preview = view_child(view, "preview");
    view_set_texts(preview, "restarts", plan->restarts);
    view_set_texts(preview, "effects", plan->effects);
    view_set_texts(preview, "warnings", plan->warnings);
    view_set_flag(preview, "is_mending", wanted->change == CHANGE_RECONFIGURE);
    view_set(view, "wanted.image", wanted->image);
    view_set_texts(view, "wanted.remove", wanted->remove);
    if (wanted->workers)
        view_set_int(view, "wanted.workers", wanted->workers);
    if (!plan->vacated.count)
        return;
    job_add_at_risk(request, view, plan->vacated);
    view_set_flag(view, "at_risk.can_wait", true);
    field_add_sent(request, view, "when");
}

// There is no plan after a failure, or where there is an obstacle.
static void send_preview(Request *request, const ChangeRequest *wanted, const ChangePlan *plan, const char *obstacle) {
    const ChangeDialog *dialog = &DIALOGS[wanted->change];
    View *view = request->ctx->error.kind == ERROR_NOT_FOUND ? NULL : open_dialog(request, wanted);
    if (!view)
        return;
    view_set(view, "heading", text_or(dialog->heading, plan ? plan->title : dialog->button));
    view_set(view, "dialog.obstacle", obstacle);
    view_set_flag(view, "dialog.blocked", obstacle != NULL);
    view_set(view, "button", dialog->button);
    if (dialog->add_choices && !dialog->first_page)
        dialog->add_choices(request, view, wanted);
    if (plan)
        add_preview(request, view, wanted, plan);
    frame_send(request, "console/clusters/actions/change.cs", view);
}

static void show_dialog(Request *request) {
    Context *ctx = request->ctx;
    ChangeRequest wanted = read_change(request);
    if (DIALOGS[wanted.change].first_page) {
        send_first_page(request, &wanted);
        return;
    }
    wanted.ssh_keys = cluster_key_names(ctx, request->cluster->id);
    const ChangePlan *plan = change_plan(ctx, request->project, request->cluster, &wanted);
    send_preview(request, &wanted, plan, ctx->error.kind == ERROR_CONFLICT ? error_take(ctx).message : NULL);
}

static void submit(Request *request) {
    Context *ctx = request->ctx;
    ChangeRequest wanted = read_change(request);
    const ChangePlan *plan = NULL;
    bool is_review = text_equal(form_raw(&request->form, "intent"), "review");
    if (wanted.change == CHANGE_SCALE)
        read_size(request, &wanted);
    if (!failed(ctx) && is_review)
        plan = change_plan(ctx, request->project, request->cluster, &wanted);
    else if (!failed(ctx) && change_submit(ctx, request->project, request->cluster, &wanted, &plan)) {
        action_finish(request,
                      text_format(request->arena, "Requested for %s: %s.", request->cluster->name, plan->title));
        return;
    }
    if (failed(ctx) && DIALOGS[wanted.change].first_page)
        send_first_page(request, &wanted);
    else
        send_preview(request, &wanted, plan, NULL);
}

#define DIALOG(path)                                                                                                   \
    {"GET", CLUSTER_PATH path, show_dialog, ACCESS_ADMIN, 0}, {                                                        \
        "POST", CLUSTER_PATH path, submit, ACCESS_ADMIN, 0                                                             \
    }

const Route change_routes[] = {
    DIALOG("/actions/update-ssh-keys"), DIALOG("/actions/update-image"),    DIALOG("/actions/scale"),
    DIALOG("/actions/restart-workers"), DIALOG("/actions/restart-cluster"), DIALOG("/actions/restart-login"),
    DIALOG("/actions/reconfigure"),     DIALOG("/nodes/{node}/replace"),    {0},
};
