// The three ways to register machines. Each handler serves both the page and its form.
#include "model/machines/console_key.h"
#include "model/machines/machine_register.h"
#include "web/kit/kit.h"
#include "web/machines/fields.h"
#include "web/machines/machine_view.h"
#include "web/machines/routes.h"

#define ONE_PATH "/register-machines"
#define HOSTLIST_PATH ONE_PATH "/hostlist"
#define CSV_PATH ONE_PATH "/csv"

static const struct {
    const char *url;
    const char *label;
} WAYS[] = {{ONE_PATH, "One Machine"}, {HOSTLIST_PATH, "Hostlist"}, {CSV_PATH, "CSV File"}};

static const Column PREVIEW_COLUMNS[] = {
    {.label = "Machine"}, {.label = "SSH"},    {.label = "Jump Host"},    {.label = "Site"},
    {.label = "Plan"},    {.label = "Switch"}, {.label = "Node Address"},
};

static View *register_view(Request *request, const MachineRequest *values) {
    View *view = frame_view(request, NAV_MACHINES);
    for (size_t i = 0; i < COUNT_OF(WAYS); i++) {
        View *tab = view_append(view, "ways");
        view_set(tab, "url", WAYS[i].url);
        view_set(tab, "label", WAYS[i].label);
        view_set_flag(tab, "current", text_equal(request->path, WAYS[i].url));
    }
    view_set(view, "action", request->path);
    view_set(view, "console_key", console_key_public(request->ctx));
    machine_form_add(request, view, values);
    return view;
}

static void finish(Request *request, MachineList machines) {
    respond_notice(request, machines.count == 1 ? machine_url(request->arena, machines.items) : MACHINES_PATH,
                   "Registered %s.", text_count(request->arena, (int64_t)machines.count, "machine"));
}

void page_register_typed(Request *request) {
    MachineRequest values = {0};
    Registration done =
        input_read(request, &MACHINE_INPUT, &values) ? machines_register(request->ctx, &values) : (Registration){0};
    if (done.machines.count) {
        finish(request, done.machines);
        return;
    }
    View *view = register_view(request, &values);
    view_set_flag(view, "is_hostlist", text_equal(request->path, HOSTLIST_PATH));
    frame_send(request, "console/machines/register.cs", view);
}

static void add_preview(Request *request, View *view, Registration preview) {
    FOR_EACH (machine, preview.machines)
        machine_view_fill(request, view_append(view, "preview"), machine);
    view_set(view, "preview_count", text_count(request->arena, (int64_t)preview.machines.count, "Machine"));
    view_set(view, "ignored", text_join(request->arena, preview.ignored_columns, ", "));
    table_add_columns(request, view, PREVIEW_COLUMNS, COUNT_OF(PREVIEW_COLUMNS), NULL);
}

void page_register_csv(Request *request) {
    MachineRequest defaults = {0};
    Bytes file = upload_field_read(request, "file");
    bool confirmed = text_equal(form_raw(&request->form, "intent"), "apply");
    Registration done = input_read(request, &MACHINE_INPUT, &defaults)
                            ? machines_import(request->ctx, file, &defaults, !confirmed)
                            : (Registration){0};
    if (confirmed && done.machines.count && !failed(request->ctx)) {
        finish(request, done.machines);
        return;
    }
    View *view = register_view(request, &defaults);
    upload_field_add(request, view, "file");
    add_preview(request, view, done);
    frame_send(request, "console/machines/import.cs", view);
}
