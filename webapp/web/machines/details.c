#include "model/machines/console_key.h"
#include "model/machines/machine_action.h"
#include "model/machines/machine_check.h"
#include "web/kit/kit.h"
#include "web/machines/machine_view.h"
#include "web/machines/routes.h"
#include "web/repair/incident_view.h"

static bool always(const Machine *machine) {
    (void)machine;
    return true;
}

static bool is_held(const Machine *machine) {
    return machine->state == MACHINE_HELD;
}

static bool was_used(const Machine *machine) {
    return machine->used_by.count && !machine->node_id;
}

static bool has_maintenance(const Machine *machine) {
    return machine->maintenance_reason != NULL;
}

static bool lacks_maintenance(const Machine *machine) {
    return !has_maintenance(machine);
}

// Each is a dialog below the machine's path.
static const struct {
    const char *path;
    const char *label;
    const char *icon;
    bool (*is_offered)(const Machine *machine);
    bool destructive;
} ACTIONS[] = {
    {"edit", "Edit", "pencil", always, false},
    {"maintenance", "Start Maintenance", "wrench", lacks_maintenance, false},
    {"end-maintenance", "End Maintenance", "wrench", has_maintenance, false},
    {"mark-clean", "Mark as Cleaned", "circle-check", is_held, false},
    {"mark-reimaged", "Mark as Reimaged", "hard-drive", was_used, false},
    {"remove", "Remove", "trash-2", always, true},
};

static void add_actions(Arena *arena, View *view, const Machine *machine) {
    for (size_t i = 0; i < COUNT_OF(ACTIONS); i++) {
        if (!ACTIONS[i].is_offered(machine))
            continue;
        View *action = view_append(view, "actions");
        view_format(action, "url", "%s/%s", machine_url(arena, machine), ACTIONS[i].path);
        view_set(action, "label", ACTIONS[i].label);
        view_set(action, "icon", ACTIONS[i].icon);
        view_set_flag(action, "destructive", ACTIONS[i].destructive);
    }
}

static void add_work(Request *request, View *view, const Machine *machine) {
    static const char *const ICONS[MACHINE_ACTION_COUNT] = {"eraser", "rotate-ccw", "power", "hard-drive"};
    const char *url = machine_url(request->arena, machine);
    if (machine_action_newest(request->ctx, machine->id)) {
        View *action = view_append(view, "actions");
        view_format(action, "url", "%s/work", url);
        view_set(action, "label", "Activity");
        view_set(action, "icon", "history");
    }
    for (MachineAction which = 0; which < MACHINE_ACTION_COUNT; which++) {
        if (machine_action_obstacle(request->ctx, machine, which))
            continue;
        View *action = view_append(view, "actions");
        view_format(action, "url", "%s/%s", url, machine_action_info(which)->name);
        view_set(action, "label", machine_action_info(which)->label);
        view_set(action, "icon", ICONS[which]);
    }
}

static void add_findings(Request *request, View *view, FindingList findings) {
    FOR_EACH (finding, findings) {
        View *item = view_append(view, "findings");
        view_set_flag(item, "is_error", finding->is_error);
        view_set(item, "fault", finding->fault);
        view_set(item, "fix", finding->fix);
        if (text_equal(finding->check, "login"))
            view_set(item, "console_key", console_key_public(request->ctx));
    }
}

void page_show_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    View *view = frame_view(request, NAV_MACHINES);
    View *shown = view_child(view, "machine");
    machine_view_fill(request, shown, machine);
    view_set(shown, "fingerprint", machine_key_fingerprint(request->ctx, machine->ssh.host_key));
    view_set(shown, "jump_fingerprint", machine_key_fingerprint(request->ctx, machine->jump.host_key));
    view_set_time(shown, "created_at", machine->created_at);
    view_format(shown, "accept_url", "%s/accept-key", machine_url(request->arena, machine));
    add_findings(request, view, machine->findings);
    incidents_add_of_machine(request, view, machine->id);
    add_work(request, view, machine);
    add_actions(request->arena, view, machine);
    frame_send(request, "console/machines/details.cs", view);
}

void page_check_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (machine && machine_check_again(request->ctx, machine))
        respond_redirect(request, machine_url(request->arena, machine), NULL);
}
