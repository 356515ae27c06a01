// The dialogs of a machine's Actions menu, and the drawer that shows how its operation went.
#include "model/machines/machine_action.h"
#include "model/machines/machine_register.h"
#include "model/machines/machine_tenants.h"
#include "web/kit/kit.h"
#include "web/machines/fields.h"
#include "web/machines/machine_view.h"
#include "web/machines/routes.h"
#include "web/operations/operation_view.h"

static void finish(Request *request, const Machine *machine, const char *outcome) {
    respond_notice(request, machine_url(request->arena, machine), "%s %s.", machine->name, outcome);
}

static View *machine_dialog_view(Request *request, const Machine *machine) {
    View *view = dialog_view(request, NAV_MACHINES, machine_url(request->arena, machine));
    machine_view_fill(request, view_child(view, "machine"), machine);
    return view;
}

void page_edit_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    MachineRequest values = machine_request_of(request->arena, machine);
    const Machine *edited =
        input_read(request, &MACHINE_INPUT, &values) ? machine_edit(request->ctx, machine, &values) : NULL;
    if (edited) {
        finish(request, edited, "is saved, and is being checked again");
        return;
    }
    View *view = machine_dialog_view(request, machine);
    machine_form_add(request, view, &values);
    frame_send(request, "console/machines/edit.cs", view);
}

void page_begin_maintenance(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    OneText reason = {0};
    if (input_read(request, &MAINTENANCE_INPUT, &reason) &&
        machine_begin_maintenance(request->ctx, machine, reason.text)) {
        finish(request, machine, "is kept from new clusters");
        return;
    }
    View *view = machine_dialog_view(request, machine);
    fields_add(request, view, &MAINTENANCE_INPUT, NULL);
    frame_send(request, "console/machines/maintenance.cs", view);
}

static void ask(Request *request, const Machine *machine, Confirmation confirmation) {
    confirmation.title = text_format(request->arena, "%s: %s", confirmation.button, machine->name);
    confirm_send(request, NAV_MACHINES, machine_url(request->arena, machine), &confirmation);
}

void page_end_maintenance(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && !request_is_read(request) && machine_end_maintenance(request->ctx, machine))
        finish(request, machine, "is out of maintenance");
    else if (machine)
        ask(request, machine,
            (Confirmation){.question = "Is the work on this machine done?",
                           .effect = "Clusters can get it again once it has passed preflight.",
                           .button = "End Maintenance"});
}

void page_mark_clean(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && !request_is_read(request) && machine_vouch_clean(request->ctx, machine))
        finish(request, machine, "is marked as cleaned");
    else if (machine)
        ask(request, machine,
            (Confirmation){.question = "Have you removed what its last cluster left?",
                           .effect =
                               text_format(request->arena, "Drover removes nothing now. %s",
                                           text_or(tenants_restriction(request->arena, machine),
                                                   "Any project can get the machine once it has passed preflight.")),
                           .button = "Mark as Cleaned"});
}

void page_mark_reimaged(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && !request_is_read(request) && machine_vouch_reimaged(request->ctx, machine))
        finish(request, machine, "is marked as reimaged");
    else if (machine)
        ask(request, machine,
            (Confirmation){.question = "Have you reinstalled this machine since its last cluster?",
                           .effect = "Drover erases nothing now. Any project can then get the machine, with whatever "
                                     "an earlier cluster's root has left on it.",
                           .obstacle = machine->node_id ? "A cluster is using it." : NULL,
                           .button = "Mark as Reimaged"});
}

void page_remove_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && !request_is_read(request) && machine_remove(request->ctx, machine))
        respond_notice(request, MACHINES_PATH, "Removed %s.", machine->name);
    else if (machine)
        ask(request, machine,
            (Confirmation){.question = "Forget this machine and its host key?",
                           .effect = "Nothing on it changes: take the console's key out of authorized_keys yourself.",
                           .obstacle = machine->node_id ? "It cannot be removed while a cluster uses it." : NULL,
                           .button = "Remove",
                           .is_destructive = true});
}

void page_act_on_machine(Request *request) {
    Arena *arena = request->arena;
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    MachineAction action = machine_action_in_path(request->path);
    const MachineActionInfo *info = machine_action_info(action);
    const char *url = machine_url(arena, machine);
    if (!request_is_read(request) && machine_action_queue(request->ctx, machine->id, action)) {
        respond_redirect(request, text_format(arena, "%s/work", url), NULL);
        return;
    }
    const char *obstacle = machine_action_obstacle(request->ctx, machine, action);
    const char *warning = machine->node && !obstacle
                              ? text_format(arena, "It is %s of the cluster %s/%s. Jobs that run on it are lost.",
                                            machine->node, machine->project, machine->cluster)
                              : NULL;
    Holdings holdings = machine_action_preview(request->ctx, machine, action);
    const char *loss = holdings_text(arena, holdings);
    const char *question =
        loss ? text_format(arena, "This machine %s %s. %s", holdings.is_unsure ? "may keep" : "keeps", loss,
                           holdings.is_unsure ? "Its preflight would tell. Any such files are lost with its disks."
                                              : "Those files are lost with its disks.")
             : info->effect;
    confirm_send(request, NAV_MACHINES, url,
                 &(Confirmation){.title = text_format(arena, "%s: %s", info->label, machine->name),
                                 .question = question,
                                 .effect = loss ? info->effect : warning,
                                 .obstacle = obstacle,
                                 .button = info->label,
                                 .is_destructive = true});
}

void page_show_machine_operation(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    const Operation *operation = machine_action_newest(request->ctx, machine->id);
    View *view = dialog_view(request, NAV_MACHINES, machine_url(request->arena, machine));
    view_set(view, "subject", machine->name);
    if (operation) {
        View *item = view_append(view, "operations");
        operation_fill_steps(request, item, operation, SIZE_MAX);
        view_set_flag(item, "newest", true);
        view_set_flag(view, "changing", !operation_is_finished(operation));
    }
    frame_send(request, "console/operations/activity.cs", view);
}
