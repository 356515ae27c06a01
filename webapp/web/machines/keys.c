// Accepting host keys, for one machine or for all that offer one.
#include "model/machines/machine_check.h"
#include "web/kit/kit.h"
#include "web/machines/machine_view.h"
#include "web/machines/routes.h"

// Each box's value is "NAME FINGERPRINT", so that only the key that was shown can be accepted.
static bool accept_chosen(Request *request, const char *back) {
    TextList chosen = form_texts(request->arena, &request->form, "keys");
    KeyAcceptance *acceptances = ARENA_ARRAY(request->arena, KeyAcceptance, chosen.count);
    for (size_t i = 0; i < chosen.count; i++) {
        TextList words = text_words(request->arena, chosen.items[i]);
        acceptances[i] = words.count == 2 ? (KeyAcceptance){words.items[0], words.items[1]} : (KeyAcceptance){"", ""};
    }
    if (!machines_accept_keys(request->ctx, acceptances, chosen.count))
        return false;
    respond_notice(request, dialog_back_url(request, back), "Accepted %s.",
                   text_count(request->arena, (int64_t)chosen.count, "host key"));
    return true;
}

static void send_dialog(Request *request, MachineList machines, const char *back) {
    View *view = dialog_view(request, NAV_MACHINES, back);
    const Error *error = &request->ctx->error;
    View *field = view_child(view, "keys");
    field_fill(field, "keys", NULL, error->fields.count ? error->fields.items[0].message : NULL);
    FOR_EACH (machine, machines) {
        const MachineHop *hop = machine->offered_by_jump ? &machine->jump : &machine->ssh;
        const char *value = text_format(request->arena, "%s %s", machine->name,
                                        machine_key_fingerprint(request->ctx, machine->offered_key));
        // A key that is not the one on record takes a deliberate tick.
        bool is_first = !hop->host_key && !hop->expected_fingerprint && request_is_read(request);
        machine_view_fill(request, field_add_choice(field, value, is_first), machine);
    }
    view_set_flag(view, "dialog.blocked", !machines.count);
    frame_send(request, "console/machines/keys.cs", view);
}

void page_accept_keys(Request *request) {
    MachineList machines = machines_offering_keys(request->ctx);
    if (request_is_read(request) || !accept_chosen(request, MACHINES_PATH))
        send_dialog(request, machines, MACHINES_PATH);
}

void page_accept_key(Request *request) {
    Machine *machine = machine_find(request->ctx, request_parameter(request, "machine"));
    const char *back = machine ? machine_url(request->arena, machine) : NULL;
    if (machine && (request_is_read(request) || !accept_chosen(request, back)))
        send_dialog(request, (MachineList){.items = machine, .count = machine->offered_key != NULL}, back);
}
