// The JSON calls. routes.c says what each takes and answers.
#include "model/machines/console_key.h"
#include "model/machines/machine_action.h"
#include "model/machines/machine_register.h"
#include "web/kit/kit.h"
#include "web/machines/fields.h"
#include "web/machines/machine_view.h"
#include "web/machines/routes.h"

static void reply_with_machine(Request *request, const Machine *machine, bool is_done) {
    if (is_done)
        REPLY(request, machine_get(request->ctx, machine->id));
}

// Each is read again, for what storing it has added.
static void reply_with_registration(Request *request, Registration registration) {
    for (size_t i = 0; i < registration.machines.count && !failed(request->ctx); i++) {
        const Machine *stored = machine_get(request->ctx, registration.machines.items[i].id);
        if (stored)
            registration.machines.items[i] = *stored;
    }
    REPLY(request, &registration);
}

void call_list_machines(Request *request) {
    Listing listing;
    MachineFilter filter = {0};
    int64_t total = 0;
    query_read(request, &MACHINE_QUERY, &filter);
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    MachineList machines = machine_list(request->ctx, filter, &listing, &total);
    REPLY_PAGE(request, machines, &listing, total, NULL);
}

void call_register_machines(Request *request) {
    MachineRequest wanted = {0};
    if (input_read(request, &MACHINE_INPUT, &wanted))
        reply_with_registration(request, machines_register(request->ctx, &wanted));
}

void call_import_machines(Request *request) {
    reply_with_registration(request, machines_import(request->ctx, request->body, &(MachineRequest){0}, false));
}

void call_get_machine(Request *request) {
    REPLY(request, machine_of_request(request));
}

void call_edit_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    MachineRequest wanted = machine_request_of(request->arena, machine);
    reply_with_machine(request, machine,
                       input_read(request, &MACHINE_INPUT, &wanted) && machine_edit(request->ctx, machine, &wanted));
}

void call_remove_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    reply_done(request, machine && machine_remove(request->ctx, machine));
}

static void act(Request *request, bool (*action)(Context *, const Machine *)) {
    const Machine *machine = machine_of_request(request);
    reply_with_machine(request, machine, machine && action(request->ctx, machine));
}

void call_check_machine(Request *request) {
    act(request, machine_check_again);
}

void call_end_maintenance(Request *request) {
    act(request, machine_end_maintenance);
}

void call_mark_clean(Request *request) {
    act(request, machine_vouch_clean);
}

void call_mark_reimaged(Request *request) {
    act(request, machine_vouch_reimaged);
}

void call_begin_maintenance(Request *request) {
    const Machine *machine = machine_of_request(request);
    OneText reason = {0};
    if (machine && input_read(request, &MAINTENANCE_INPUT, &reason))
        reply_with_machine(request, machine, machine_begin_maintenance(request->ctx, machine, reason.text));
}

void call_accept_key(Request *request) {
    const Machine *machine = machine_of_request(request);
    KeyAcceptance acceptance = {.machine = request_parameter(request, "machine")};
    if (machine && input_read(request, &FINGERPRINT_INPUT, &acceptance))
        reply_with_machine(request, machine, machines_accept_keys(request->ctx, &acceptance, 1));
}

void call_accept_keys(Request *request) {
    HostKeysRequest wanted = {0};
    if (input_read(request, &HOST_KEYS_INPUT, &wanted))
        reply_done(request, machines_accept_keys(request->ctx, wanted.keys.items, wanted.keys.count));
}

void call_get_console_key(Request *request) {
    OneText key = {console_key_public(request->ctx)};
    if (!key.text)
        fail(request->ctx, ERROR_CONFLICT, "The console has no key until a runner has started.");
    REPLY(request, &key);
}

void call_act_on_machine(Request *request) {
    const Machine *machine = machine_of_request(request);
    if (!machine)
        return;
    MachineAction action = machine_action_in_path(request->path);
    Id operation_id = machine_action_queue(request->ctx, machine->id, action);
    Holdings erased = machine_action_preview(request->ctx, machine, action);
    reply_queued(request, operation_id,
                 action == MACHINE_ACTION_REIMAGE ? json_of(request, &ERASURE_ANSWER, &erased) : NULL);
}

void call_get_machine_operation(Request *request) {
    const Machine *machine = machine_of_request(request);
    const Operation *operation = machine ? machine_action_newest(request->ctx, machine->id) : NULL;
    if (!operation)
        fail(request->ctx, ERROR_NOT_FOUND, "This machine has not been cleaned, rebooted, power-cycled or reimaged.");
    REPLY(request, operation);
}
