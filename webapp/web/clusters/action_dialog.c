#include "web/clusters/action_dialog.h"
#include "web/catalog/image_view.h"

#include <ctype.h>

#include "model/access/ssh_key.h"
#include "model/billing/credit.h"
#include "model/clusters/cluster_release.h"
#include "model/clusters/update_image.h"
#include "model/monitoring/watch.h"
#include "model/nodes/head_action.h"
#include "model/nodes/worker.h"
#include "model/slurm_config/slurm_change.h"
#include "web/checks/routes.h"
#include "web/clusters/actions.h"
#include "web/clusters/fields.h"
#include "web/clusters/routes.h"
#include "web/jobs/job_view.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/slurm_config/editor.h"

static void add_keys(Request *request, View *view, const ActionRequest *wanted) {
    SshKeyList keys = ssh_key_list(request->ctx, request->project->id);
    View *field = field_add(request, view, "ssh_keys", NULL);
    FOR_EACH (key, keys) {
        View *choice = field_add_choice(field, key->name, text_list_has(wanted->ssh_keys, key->name));
        view_set(choice, "fingerprint", key->fingerprint);
        view_set(choice, "owner", key->owner);
    }
    view_set(view, "keys_url", url_in_project(request, "/ssh-keys"));
}

// The cluster's own image shows the Slurm that it has, although a new cluster might get another from it by now.
static const Image *as_installed(Arena *arena, const Image *current) {
    Image *own = ARENA_NEW(arena, Image);
    *own =
        (Image){.declared_slurm_version = current->slurm_version, .latest = current->latest, .opt_in = current->opt_in};
    return own;
}

static void add_images(Request *request, View *view, const ActionRequest *wanted) {
    Context *ctx = request->ctx;
    const Plan *plan = plan_get(ctx, request->cluster->plan_id);
    ImageList images = image_list(ctx);
    View *field = field_add(request, view, "image", NULL);
    const Image *current = image_of_cluster(ctx, request->cluster);
    const char *backlog = update_image_backlog(ctx, request->cluster);
    const char *chosen =
        text_or(wanted->image, text_or(form_raw(&request->query, "image"), backlog ? request->cluster->image : NULL));
    bool is_possible = false;
    for (size_t i = 0; plan && i < images.count; i++) {
        const Image *image = &images.items[i];
        if (image_obstacle(ctx->arena, image, plan))
            continue;
        const char *obstacle = update_image_obstacle(ctx, request->cluster, image);
        is_possible = is_possible || !obstacle;
        // Neither another family nor an opt-in version is ever chosen unasked.
        if (!obstacle && !image->opt_in && current && text_equal(image->family, current->family))
            chosen = text_or(chosen, image->name);
        View *choice = field_add_choice(field, image->name, !obstacle && text_equal(image->name, chosen));
        view_set(choice, "family", image->family_title);
        view_set(choice, "obstacle", obstacle);
        view_set(choice, "notes", image->opt_in && !obstacle ? image->notes : NULL);
        view_set_flag(choice, "disabled", obstacle != NULL);
        bool is_installed = current && image->id == current->id && !backlog;
        image_view_fill(ctx, choice, is_installed ? as_installed(ctx->arena, current) : image, plan->provider);
        view_set_flag(choice, "current", text_equal(image->name, request->cluster->whole_image));
        view_set_flag(choice, "unfinished", backlog && image->id == request->cluster->image_id);
        view_set_flag(choice, "untested", image->untested || !image->worked_on.count);
    }
    view_set(view, "backlog", backlog);
    if (is_possible || action_refusal(ctx, action_named("update-image"), request->cluster))
        return;
    dialog_block(view, "There is no version that this cluster can go to.");
}

static void add_size(Request *request, View *view, const ActionRequest *wanted) {
    const Cluster *cluster = request->cluster;
    View *direction = field_add_sent(request, view, "direction");
    view_set_flag(direction, "down", text_equal(form_raw(&request->form, "direction"), "down"));
    View *count = field_add(request, view, "count", text_or(form_raw(&request->form, "count"), "1"));
    view_set(count, "error",
             text_or(error_in_field(&request->ctx->error, "workers"), error_in_field(&request->ctx->error, "credit")));
    view_set(view, "size", text_count(request->arena, cluster->workers, "worker"));
    View *field = field_add(request, view, "remove", NULL);
    WorkerList workers = worker_list(request->ctx, cluster->id);
    FOR_EACH (worker, workers) {
        View *choice = field_add_choice(field, worker->name, text_list_has(wanted->remove, worker->name));
        view_set(choice, "state", worker_state_label(worker));
        view_set(choice, "reason", worker->slurm ? worker->slurm->reason : NULL);
    }
    snapshot_add(request, view, "snapshot", SOURCE_CONTROLLER);
    watch_note_viewer(request->ctx, cluster->id);
}

// The first page asks for a difference, and the second sends it again. So if the cluster's size has changed between the
// two, the new preview goes the same way as the old one.
static void read_size(Request *request, ActionRequest *wanted) {
    bool down = text_equal(form_raw(&request->form, "direction"), "down");
    if (!down)
        wanted->remove = (TextList){0};
    int64_t count = (int64_t)wanted->remove.count;
    int64_t present = request->cluster->workers;
    if (!count && !text_to_int(form_text(request->arena, &request->form, "count"), 1, WORKER_LIMIT, &count))
        fail_field(request->ctx, "workers", "Enter a whole number from 1 to %d", WORKER_LIMIT);
    wanted->workers = down && count > present ? 0 : present + (down ? -count : count);
}

static void add_slurm(Request *request, View *view) {
    SlurmConfig sent = slurm_fields_read(request, "slurm.");
    SlurmConfig stored = slurm_change_portable(request->ctx, request->cluster);
    if (*slurm_config_summary(request->arena, &stored))
        slurm_fields_add(request, view, "slurm.", sent.extra_conf ? &sent : &stored, NULL, request->cluster->image_id);
}

static void add_corrections(Request *request, View *view, const ActionRequest *wanted) {
    (void)wanted;
    lifecycle_fields_add(request, view);
    add_slurm(request, view);
}

static void add_term(Request *request, View *field, const Plan *plan, const Term *term, const char *currency) {
    Quote quote = term_quote(plan->hourly_price, request->cluster->workers, term, request->ctx->now);
    View *choice = field_add_choice(field, term->name, text_equal(form_raw(&request->form, "term"), term->name));
    view_set(choice, "label", term->label);
    view_format(choice, "savings", "Save %d%%", term->savings);
    view_set(choice, "hourly", money_format(request->arena, quote.hourly, currency));
    view_set(choice, "due", money_format(request->arena, quote.due, currency));
    view_set_time(choice, "ends_at", quote.ends_at);
}

static void add_terms(Request *request, View *view, const ActionRequest *wanted) {
    Context *ctx = request->ctx;
    const Plan *plan = plan_get(ctx, request->cluster->plan_id);
    if (!plan)
        return;
    Credit credit = credit_of(ctx, request->project->id);
    View *field = field_add_sent(request, view, "term");
    for (size_t i = 0; i < TERM_COUNT; i++)
        if (plan_offers_term(plan, TERMS[i].months))
            add_term(request, field, plan, &TERMS[i], credit.currency);
    if (!plan->terms.count && !action_refusal(ctx, wanted->action, request->cluster))
        dialog_block(view,
                     text_format(ctx->arena, "The plan %s offers no terms. An operator can add them.", plan->name));
    view_set(view, "workers", text_count(ctx->arena, request->cluster->workers, "worker"));
    view_set(view, "hourly",
             money_format(ctx->arena, billing_of_cluster(ctx, request->cluster).hourly, credit.currency));
    view_set(view, "balance", money_format(ctx->arena, credit.balance, credit.currency));
    view_set(view, "credit_error", error_in_field(&ctx->error, "credit"));
}

// What becomes of the charges when the cluster ends.
static void add_ending(Request *request, View *view, const ActionRequest *wanted) {
    (void)wanted;
    bool is_running = request->cluster->status == STATUS_RUNNING;
    ClusterBilling billing = billing_of_cluster(request->ctx, request->cluster);
    field_add_sent(request, view, "acknowledge");
    view_set_flag(view, "terminated", request->cluster->status == STATUS_TERMINATED);
    view_set(view, "billing.private_cluster", billing.private_cluster);
    view_set_flag(view, "billing.hourly", billing.type == PLAN_ON_DEMAND && is_running);
    if (!billing.term || !billing.ends_at || !is_running)
        return;
    view_set(view, "billing.term", billing.term->label);
    view_set(view, "billing.prepaid", money_format(request->arena, billing.prepaid, currency_get(request->ctx)));
    view_set_time(view, "billing.ends_at", billing.ends_at);
}

static void read_acknowledgement(Request *request, ActionRequest *wanted) {
    (void)wanted;
    if (!text_equal(form_raw(&request->form, "acknowledge"), "yes"))
        fail_field(request->ctx, "acknowledge", "Tick the box to confirm");
}

// The cluster's own pages are about to vanish, so only the list is a page to go back to.
static const char *list_url(const Request *request) {
    const char *list = url_in_project(request, "/clusters");
    const char *back = dialog_back_url(request, list);
    return text_starts_with(back, text_format(request->arena, "%s?", list)) ? back : list;
}

// What an action's dialog has beyond the usual one, which lists the preview and asks for the labelled inputs.
typedef struct {
    const char *action;
    const char *first_page; // where a choice decides what the preview says
    const char *page;
    void (*add_choices)(Request *request, View *view,
                        const ActionRequest *wanted); // to the first page, if there is one
    void (*read)(Request *request, ActionRequest *wanted);
    const char *notice[2]; // before and after the cluster's name
} Dialog;

#define PAGES "console/clusters/actions/"

static const Dialog DIALOGS[] = {
    {"retry", .page = PAGES "retry.cs", .add_choices = add_corrections},
    {"update-ssh-keys", .add_choices = add_keys},
    {"update-image", PAGES "update_image.cs", .add_choices = add_images},
    {"scale", PAGES "scale.cs", .add_choices = add_size, .read = read_size},
    {"check", "console/checks/run.cs", .add_choices = checks_add_choices},
    {"commit", .page = PAGES "commit.cs", .add_choices = add_terms, .notice = {"", " is now on a committed plan."}},
    {"terminate", .page = PAGES "terminate.cs", .add_choices = add_ending,
     .notice = {"Termination of ", " was requested."}},
    {"delete", .page = PAGES "delete.cs", .add_choices = add_ending, .read = read_acknowledgement,
     .notice = {"Deletion of ", " was requested."}},
};

static const Dialog *dialog_of(const Action *action) {
    static const Dialog USUAL = {0};
    for (size_t i = 0; i < COUNT_OF(DIALOGS); i++)
        if (text_equal(DIALOGS[i].action, action->name))
            return &DIALOGS[i];
    return &USUAL;
}

static void send_first_page(Request *request, const ActionRequest *wanted) {
    const Dialog *dialog = dialog_of(wanted->action);
    View *view = action_dialog_view(request, wanted->action);
    if (!view)
        return;
    dialog->add_choices(request, view, wanted);
    frame_send(request, dialog->first_page, view);
}

// What the first page sent goes along with the confirmation.
static void keep_choices(Request *request, View *view) {
    TextList own = text_words(request->arena, "csrf_token submit_token preview back intent when");
    for (const FormField *sent = request->form.items; sent && sent < request->form.items + request->form.count; sent++)
        if (!sent->file_name && !text_list_has(own, sent->name))
            field_fill(view_append(view, "kept"), sent->name, sent->value.data, NULL);
}

static void add_preview(Request *request, View *view, const ActionRequest *wanted, const Preview *preview) {
    View *shown = view_child(view, "preview");
    view_set_texts(shown, "restarts", preview->restarts);
    view_set_texts(shown, "effects", preview->effects);
    view_set_texts(shown, "warnings", preview->warnings);
    const char *name = wanted->action->name;
    view_set_flag(shown, "may_restart",
                  preview->restarts_machine || text_equal(name, "reconfigure") || text_equal(name, "install-packages"));
    view_set(shown, "image", wanted->image);
    bool can_wait = preview->vacated.count || preview->ends_interactive_jobs;
    if (can_wait || preview->ends_all_jobs)
        job_add_at_risk(request, view, preview->jobs);
    view_set_flag(view, "at_risk.can_wait", can_wait);
    view_set_flag(view, "at_risk.is_interactive", preview->ends_interactive_jobs);
    view_set_flag(shown, "vacates", can_wait);
}

// A refusal over a field comes with the preview again, so that the next confirmation has one to be bound to.
static const Preview *preview_despite_fault(Request *request) {
    Context *ctx = request->ctx;
    if (ctx->error.kind != ERROR_INVALID)
        return NULL;
    Error fault = error_take(ctx);
    ActionRequest blank = action_request_of(request);
    const Preview *preview = action_preview(ctx, request->cluster, &blank);
    ctx->error = fault;
    return preview;
}

static void send_preview(Request *request, const ActionRequest *wanted, const Preview *preview) {
    Context *ctx = request->ctx;
    const Action *action = wanted->action;
    const Dialog *dialog = dialog_of(action);
    // A page that only asks is not refused; it says why nothing can be done.
    const char *obstacle =
        request_is_read(request) && ctx->error.kind == ERROR_CONFLICT ? error_take(ctx).message : NULL;
    preview = preview ? preview : preview_despite_fault(request);
    View *view = ctx->error.kind == ERROR_NOT_FOUND ? NULL : action_dialog_view(request, action);
    if (!view)
        return;
    dialog_block(view, obstacle);
    view_set(view, "heading", text_or(action->heading, preview ? preview->title : action->label));
    view_set(view, "button", text_or(action->button, action->label));
    view_set(view, "button_style", action->destructive ? "danger" : "primary");
    if (dialog->first_page)
        keep_choices(request, view);
    else if (action->inputs)
        fields_add(request, view, action->inputs, wanted);
    field_add_sent(request, view, "when");
    if (dialog->add_choices && !dialog->first_page)
        dialog->add_choices(request, view, wanted);
    if (preview)
        add_preview(request, view, wanted, preview);
    frame_send(request, text_or(dialog->page, PAGES "preview.cs"), view);
}

static void finish(Request *request, const Action *action, const Preview *preview) {
    const char *name = request->cluster->name;
    const char *const *outcome = dialog_of(action)->notice;
    const char *notice = outcome[0] ? text_format(request->arena, "%s%s%s", outcome[0], name, outcome[1])
                                    : text_format(request->arena, "Requested for %s: %s.", name, preview->title);
    if (text_equal(action->name, "delete"))
        respond_redirect(request, list_url(request), notice);
    else
        action_finish(request, notice);
}

static void show_dialog(Request *request) {
    ActionRequest wanted = action_request_of(request);
    wanted.ssh_keys = cluster_key_names(request->ctx, request->cluster->id);
    if (dialog_of(wanted.action)->first_page)
        send_first_page(request, &wanted);
    else
        send_preview(request, &wanted, action_preview(request->ctx, request->cluster, &wanted));
}

static void submit_dialog(Request *request) {
    Context *ctx = request->ctx;
    ActionRequest wanted = action_request_of(request);
    const Dialog *dialog = dialog_of(wanted.action);
    if (wanted.action->inputs)
        input_read(request, wanted.action->inputs, &wanted);
    if (dialog->read)
        dialog->read(request, &wanted);

    const Preview *preview = NULL;
    if (text_equal(form_raw(&request->form, "intent"), "review")) {
        preview = action_preview(ctx, request->cluster, &wanted);
    } else if (action_submit(ctx, request->cluster, &wanted, &preview)) {
        finish(request, wanted.action, preview);
        return;
    }
    if (dialog->first_page && !preview)
        send_first_page(request, &wanted);
    else
        send_preview(request, &wanted, preview);
}

static const char *in_camel_case(Arena *arena, const char *name) {
    Buffer joined = {.arena = arena};
    for (const char *at = name; *at; at++)
        if (*at != '-')
            buffer_add_char(&joined, (char)(at > name && at[-1] == '-' ? toupper((unsigned char)*at) : *at));
    return buffer_text(&joined);
}

static void add_routes(Arena *arena, RouteList *routes, const Action *action) {
    static const Access ACCESS[] = {[ROLE_VIEWER] = ACCESS_VIEWER,
                                    [ROLE_RESEARCHER] = ACCESS_RESEARCHER,
                                    [ROLE_ADMIN] = ACCESS_ADMIN,
                                    [ROLE_OPERATOR] = ACCESS_OPERATOR};
    Access access = ACCESS[action->role];
    const char *usual = text_format(arena, "%s/%s", action->of_worker ? "/nodes/{node}" : "/actions", action->name);
    const char *path = text_format(arena, CLUSTER_PATH "%s", text_or(action->path, usual));
    *LIST_PUSH(arena, routes) = (Route)PAGE(path, show_dialog, access, .subject = action);
    *LIST_PUSH(arena, routes) = (Route)SUBMIT(path, submit_dialog, access, ROUTE_PREVIEWED, .subject = action);

    Call *call = ARENA_NEW(arena, Call);
    *call = (Call){text_or(action->call_id, in_camel_case(arena, action->name)),
                   text_or(action->summary, action->label),
                   action->about,
                   action->head ? "Nodes" : "Clusters",
                   .body = action->inputs,
                   .status = 202,
                   .form = ANSWER_OPERATION,
                   .answer = &CLUSTER_ANSWER,
                   .beside = &WITH_PREVIEW};
    bool deletes = text_equal(action->name, "delete");
    *LIST_PUSH(arena, routes) = (Route){deletes ? "DELETE" : "POST",
                                        deletes ? CLUSTER_API : text_format(arena, API "%s", path),
                                        call_submit_action,
                                        access,
                                        ROUTE_PREVIEWED,
                                        call,
                                        action};
}

void actions_add_routes(Arena *arena, RouteList *routes) {
    for (const Action *action = ACTIONS; action < ACTIONS + ACTION_COUNT; action++)
        if (action->preview)
            add_routes(arena, routes, action);
    for (size_t i = 0; i < HEAD_ACTION_COUNT; i++)
        add_routes(arena, routes, &HEAD_ACTIONS[i]);
}
