// The dialogs of a machine's Actions menu. Each handler serves both the dialog and its form.
#include "model/machines/machine_register.h"
#include "pages/kit/confirm.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/machines/machine_view.h"
#include "pages/tables.h"

static void finish(Request *request, const Machine *machine, const char *outcome) {
    respond_redirect(request, machine_url(request->arena, machine),
                     text_format(request->arena, "%s %s.", machine->name, outcome));
}

static View *machine_dialog_view(Request *request, const Machine *machine) {
    View *view = dialog_view(request, NAV_MACHINES, machine_url(request->arena, machine));
    machine_view_fill(request, view_child(view, "machine"), machine);
    return view;
}

static void edit(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    bool shown = request_is_read(request);
    MachineRequest values = shown ? machine_request_of(request->arena, machine) : machine_form_read(request);
    const Machine *edited = shown ? NULL : machine_edit(request->ctx, machine, &values);
    if (edited) {
        finish(request, edited, "is saved, and is being checked again");
        return;
    }
    View *view = machine_dialog_view(request, machine);
    machine_form_add(request, view, &values);
    frame_send(request, "console/machines/edit.cs", view);
}

static void begin_maintenance(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    if (!request_is_read(request) &&
        machine_begin_maintenance(request->ctx, machine, form_text(request->arena, &request->form, "reason"))) {
        finish(request, machine, "is kept from new clusters");
        return;
    }
    View *view = machine_dialog_view(request, machine);
    field_add_sent(request, view, "reason");
    frame_send(request, "console/machines/maintenance.cs", view);
}

static void ask(Request *request, const Machine *machine, Confirmation confirmation) {
    confirmation.title = text_format(request->arena, "%s: %s", confirmation.button, machine->name);
    confirm_send(request, NAV_MACHINES, machine_url(request->arena, machine), &confirmation);
}

static void end_maintenance(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && !request_is_read(request) && machine_end_maintenance(request->ctx, machine))
        finish(request, machine, "is out of maintenance");
    else if (machine)
        ask(request, machine,
            (Confirmation){.question = "Is the work on this machine done?",
                           .effect = "Clusters can get it again once it has passed preflight.",
                           .button = "End Maintenance"});
}

static void mark_clean(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && !request_is_read(request) && machine_vouch_clean(request->ctx, machine))
        finish(request, machine, "is marked as cleaned");
    else if (machine)
        ask(request, machine,
            (Confirmation){
                .question = "Have you reimaged this machine, or removed what its last cluster left?",
                .effect = "Drover removes nothing now. Any project can get the machine once it has passed preflight.",
                .button = "Mark as Cleaned"});
}

static void remove_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && !request_is_read(request) && machine_remove(request->ctx, machine))
        respond_redirect(request, MACHINES_PATH, text_format(request->arena, "Removed %s.", machine->name));
    else if (machine)
        ask(request, machine,
            (Confirmation){.question = "Forget this machine and its host key?",
                           .effect = "Nothing on it changes: take the console's key out of authorized_keys yourself.",
                           .obstacle = machine->node_id ? "It cannot be removed while a cluster uses it." : NULL,
                           .button = "Remove",
                           .is_destructive = true});
}

const Route machine_manage_routes[] = {
    {"GET", MACHINE_PATH "/edit", edit, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/edit", edit, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/maintenance", begin_maintenance, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/maintenance", begin_maintenance, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/end-maintenance", end_maintenance, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/end-maintenance", end_maintenance, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/mark-clean", mark_clean, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/mark-clean", mark_clean, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/remove", remove_machine, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/remove", remove_machine, ACCESS_OPERATOR, 0},
    {0},
};
