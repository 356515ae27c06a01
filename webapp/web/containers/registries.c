// The project's list of registries, and the dialogs for one.
#include <inttypes.h>
#include <string.h>

#include "model/containers/registry.h"
#include "model/containers/registry_delivery.h"
#include "slurm/hostlist.h"
#include "web/containers/fields.h"
#include "web/containers/routes.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {
    {.label = "Address"},
    {.label = "Credentials"},
    {.label = "Connection", .style = "secondary"},
    {.label = "Changed At", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

static const char *list_url(const Request *request) {
    return url_in_project(request, "/registries");
}

static void add_registry(Request *request, View *row, const Registry *registry) {
    view_format(row, "id", "registry-%" PRId64, registry->id);
    view_set(row, "address", registry->address);
    view_set_flag(row, "has_credentials", registry->username != NULL);
    view_set_flag(row, "has_certificate", registry->ca_certificate != NULL);
    view_set_flag(row, "plain_http", registry->plain_http);
    view_set_time(row, "changed_at", registry->changed_at);
    if (request->project->role < ROLE_ADMIN)
        return;
    view_set(row, "username", registry->username);
    view_format(row, "url", "%s/%" PRId64, list_url(request), registry->id);
}

// Without entries, only a cluster that may still have some is worth a line.
static void add_deliveries(Request *request, View *view, bool has_entries) {
    RegistryDeliveryList deliveries = registry_deliveries(request->ctx, request->project->id);
    FOR_EACH (delivery, deliveries) {
        if (!has_entries && !delivery->lacking.count)
            continue;
        View *row = view_append(view, "clusters");
        view_set(row, "name", delivery->cluster);
        view_set(row, "url", url_in_project(request, "/clusters/%s/activity", delivery->cluster));
        view_set_flag(row, "under_way", delivery->under_way);
        if (!delivery->lacking.count)
            continue;
        view_set(row, "lacking", hostlist_compress(request->arena, delivery->lacking));
        view_set_flag(view, "is_unsettled", true);
    }
}

void page_show_registries(Request *request) {
    View *view = frame_view(request, NAV_REGISTRIES);
    bool is_admin = request->project->role >= ROLE_ADMIN;
    RegistryList registries = registry_list(request->ctx, request->project->id);
    FOR_EACH (registry, registries)
        add_registry(request, view_append(view, "registries"), registry);
    add_deliveries(request, view, registries.count > 0);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !is_admin, NULL);
    view_set(view, "add_url", is_admin ? url_in_project(request, "/registries/new") : NULL);
    frame_send(request, "console/containers/registries.cs", view);
}

// As it was typed, unless it has the mark of a password that went into the wrong field.
static void add_unless_secret(Request *request, View *view, const char *name, const char *stored, char mark) {
    const char *text = request_is_read(request) ? stored : form_raw(&request->form, name);
    field_add(request, view, name, text && strchr(text, mark) ? NULL : text);
}

static void add_fields(Request *request, View *view, const RegistryRequest *wanted) {
    add_unless_secret(request, view, "address", NULL, '@');
    add_unless_secret(request, view, "username", wanted->username, ':');
    View *password = field_add(request, view, "password", NULL);
    if (!text_is_empty(form_raw(&request->form, "password")) && !error_in_field(&request->ctx->error, "password"))
        view_set(password, "error", "Enter it again, since it is never sent back");
    fields_add(request, view, &REGISTRY_TRANSPORT, wanted);
}

static void send_form(Request *request, const Registry *old, const RegistryRequest *wanted) {
    View *view = dialog_view(request, NAV_REGISTRIES, list_url(request));
    add_fields(request, view, wanted);
    view_set(view, "dialog.manual", "/docs/registries");
    view_set(view, "title", old ? "Edit Registry" : "Add Registry");
    view_set(view, "address", old ? old->address : NULL);
    view_set_flag(view, "has_password", old && old->sealed_password);
    frame_send(request, "console/containers/registry.cs", view);
}

void page_save_registry(Request *request) {
    Context *ctx = request->ctx;
    const Registry *old = request_parameter(request, "id") ? registry_of_request(request) : NULL;
    if (failed(ctx))
        return;
    RegistryRequest wanted = registry_request(old);
    const Registry *saved = input_read(request, old ? &REGISTRY_CHANGE : &REGISTRY_INPUT, &wanted)
                                ? registry_save(ctx, request->project->id, old, &wanted)
                                : NULL;
    if (saved)
        respond_notice(request, dialog_back_url(request, list_url(request)), "Saved %s.", saved->address);
    else
        send_form(request, old, &wanted);
}

void page_remove_registry(Request *request) {
    const Registry *registry = registry_of_request(request);
    if (!registry)
        return;
    Confirmation confirmation = {
        .title = "Remove Registry",
        .question = text_format(request->arena, "Remove %s from the project and its clusters?", registry->address),
        .effect = "Running jobs go on, and cached images stay. A job that has yet to fetch its image from there may "
                  "fail, also one that is queued now.",
        .button = "Remove",
        .is_destructive = true};
    if (!request_is_read(request) && registry_remove(request->ctx, registry))
        respond_notice(request, list_url(request), "Removed %s.", registry->address);
    else
        confirm_send(request, NAV_REGISTRIES, list_url(request), &confirmation);
}
