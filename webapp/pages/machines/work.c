// The dialogs that clean, reboot, power-cycle and reimage a machine, and the drawer that shows how that went.
#include "model/machines/machine_action.h"
#include "pages/cluster/operation_view.h"
#include "pages/kit/confirm.h"
#include "pages/kit/dialog.h"
#include "pages/machines/machine_view.h"
#include "pages/tables.h"

static void ask_or_begin(Request *request) {
    Arena *arena = request->arena;
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    MachineAction work = machine_action_in_path(request->path);
    const MachineActionInfo *info = machine_action_info(work);
    const char *url = machine_url(arena, machine);
    if (!request_is_read(request) && machine_action_queue(request->ctx, machine->id, work)) {
        respond_redirect(request, text_format(arena, "%s/work", url), NULL);
        return;
    }
    const char *obstacle = machine_action_obstacle(request->ctx, machine, work);
    const char *warning = machine->node && !obstacle
                              ? text_format(arena, "It is %s of the cluster %s/%s. Jobs that run on it are lost.",
                                            machine->node, machine->project, machine->cluster)
                              : NULL;
    Holdings holdings = machine_action_erases(request->ctx, machine, work);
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

static void show_work(Request *request) {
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

const Route machine_action_routes[] = {
    {"GET", MACHINE_PATH "/work", show_work, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/clean", ask_or_begin, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/clean", ask_or_begin, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/reboot", ask_or_begin, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/reboot", ask_or_begin, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/power-cycle", ask_or_begin, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/power-cycle", ask_or_begin, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_PATH "/reimage", ask_or_begin, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_PATH "/reimage", ask_or_begin, ACCESS_OPERATOR, 0},
    {0},
};
