#include <inttypes.h>

#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/machines/console_key.h"
#include "model/machines/machine_check.h"
#include "model/machines/machine_register.h"

#define MACHINE_API API "/machines/{machine}"

static json_t *hardware_to_json(const Machine *machine) {
    const MachineHardware *found = &machine->hardware;
    if (!machine->discovered)
        return json_null();
    return json_pack("{s:s?, s:s?, s:s?, s:o, s:o, s:o, s:s?, s:o, s:s?, s:o, s:b}", "hostname", found->hostname, "os",
                     found->os_name, "release", found->os_release, "cpus", json_int_or_null(found->cpus), "memory_mib",
                     json_int_or_null(found->memory_mib), "gpus",
                     found->gpus < 0 ? json_null() : json_integer(found->gpus), "gpu_model", found->gpu_model,
                     "gpu_memory_mib", json_int_or_null(found->gpu_memory_mib), "gpu_driver", found->gpu_driver,
                     "rdma_devices", json_texts(found->rdma_devices), "confines_jobs", found->confines_jobs);
}

static json_t *findings_to_json(FindingList findings) {
    json_t *items = json_array();
    for (size_t i = 0; i < findings.count; i++) {
        const Finding *finding = &findings.items[i];
        json_array_append_new(items, json_pack("{s:s, s:s, s:s, s:s}", "check", finding->check, "severity",
                                               finding->is_error ? "error" : "warning", "fault", finding->fault, "fix",
                                               finding->fix));
    }
    return items;
}

static json_t *offer_to_json(Context *ctx, const Machine *machine) {
    if (!machine->offered_key)
        return json_null();
    const MachineHop *hop = machine->offered_by_jump ? &machine->jump : &machine->ssh;
    return json_pack("{s:s?, s:s, s:b}", "fingerprint", machine_key_fingerprint(ctx, machine->offered_key), "of",
                     machine->offered_by_jump ? "jump_host" : "machine", "changed", hop->host_key != NULL);
}

static json_t *machine_to_json(Context *ctx, const Machine *machine) {
    json_t *object =
        json_pack("{s:s, s:s, s:s, s:i, s:s, s:s?, s:s, s:s, s:s?, s:s?, s:b}", "name", machine->name, "state",
                  machine_state_info(machine->state)->name, "address", machine->ssh.address, "port", machine->ssh.port,
                  "user", machine->ssh.user, "jump_host", machine_hop_text(ctx->arena, &machine->jump), "site",
                  machine->site, "plan", machine->plan, "switch", machine->switch_label, "node_address",
                  machine->peer_address, "allow_console_host", machine->allow_console_host);
    json_object_set_new(object, "fingerprint", json_text(machine_key_fingerprint(ctx, machine->ssh.host_key)));
    json_object_set_new(object, "jump_fingerprint", json_text(machine_key_fingerprint(ctx, machine->jump.host_key)));
    json_object_set_new(object, "offered_key", offer_to_json(ctx, machine));
    json_object_set_new(object, "project", json_text(machine->project));
    json_object_set_new(object, "cluster", json_text(machine->cluster));
    json_object_set_new(object, "node", json_text(machine->node));
    json_object_set_new(object, "maintenance_reason", json_text(machine->maintenance_reason));
    json_object_set_new(object, "held_reason", json_text(machine->held_reason));
    json_object_set_new(object, "checking", json_boolean(machine->checking));
    json_object_set_new(object, "checked_at", json_time(machine->checked_at));
    json_object_set_new(object, "findings", findings_to_json(machine->findings));
    json_object_set_new(object, "hardware", hardware_to_json(machine));
    return object;
}

static void reply_with_machine(Request *request, int status, Id id) {
    const Machine *machine = machine_get(request->ctx, id);
    if (machine)
        reply(request, status, machine_to_json(request->ctx, machine));
}

static void reply_with_registration(Request *request, Registration registration) {
    json_t *items = json_array();
    for (size_t i = 0; i < registration.machines.count; i++) {
        const Machine *machine = machine_get(request->ctx, registration.machines.items[i].id);
        if (machine)
            json_array_append_new(items, machine_to_json(request->ctx, machine));
    }
    reply(request, 201,
          json_pack("{s:o, s:o}", "items", items, "ignored_columns", json_texts(registration.ignored_columns)));
}

// Fields that the body lacks stay as they are.
static bool read_request(Request *request, MachineRequest *wanted) {
    Input input = input_of(request);
    for (MachineField field = 0; field < MACHINE_FIELD_COUNT; field++) {
        const char *name = MACHINE_FIELD_NAMES[field];
        const json_t *value = json_object_get(request->json, name);
        if (field == MACHINE_FIELD_PORT && json_is_integer(value))
            wanted->values[field] = text_format(request->arena, "%" PRId64, input_int(&input, name, 0));
        else if (value)
            wanted->values[field] = input_text(&input, name);
    }
    wanted->allow_console_host = input_bool(&input, "allow_console_host", wanted->allow_console_host);
    return input_finish(&input);
}

static const Machine *machine_of(Request *request) {
    return machine_find(request->ctx, request_parameter(request, "machine"));
}

static void list_machines(Request *request) {
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    MachineFilter filter = {form_raw(&request->query, "state"), form_raw(&request->query, "site"),
                            form_raw(&request->query, "plan")};
    int64_t total = 0;
    MachineList machines = machine_list(request->ctx, filter, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < machines.count; i++)
        json_array_append_new(items, machine_to_json(request->ctx, &machines.items[i]));
    reply_page(request, items, &listing, total);
}

static void register_machines(Request *request) {
    MachineRequest wanted = {0};
    if (read_request(request, &wanted))
        reply_with_registration(request, machines_register(request->ctx, &wanted));
}

static void import_machines(Request *request) {
    reply_with_registration(request, machines_import(request->ctx, request->body, &(MachineRequest){0}, false));
}

static void get_machine(Request *request) {
    const Machine *machine = machine_of(request);
    if (machine)
        reply(request, 200, machine_to_json(request->ctx, machine));
}

static void edit_machine(Request *request) {
    const Machine *machine = machine_of(request);
    if (!machine)
        return;
    MachineRequest wanted = machine_request_of(request->arena, machine);
    if (read_request(request, &wanted) && machine_edit(request->ctx, machine, &wanted))
        reply_with_machine(request, 200, machine->id);
}

static void remove_machine(Request *request) {
    const Machine *machine = machine_of(request);
    if (machine && machine_remove(request->ctx, machine))
        reply_done(request);
}

static void act(Request *request, bool (*action)(Context *, const Machine *)) {
    Input input = input_of(request);
    const Machine *machine = machine_of(request);
    if (machine && input_finish(&input) && action(request->ctx, machine))
        reply_with_machine(request, 200, machine->id);
}

static void check_machine(Request *request) {
    act(request, machine_check_again);
}

static void end_maintenance(Request *request) {
    act(request, machine_end_maintenance);
}

static void mark_clean(Request *request) {
    act(request, machine_vouch_clean);
}

static void begin_maintenance(Request *request) {
    Input input = input_of(request);
    const Machine *machine = machine_of(request);
    const char *reason = input_text(&input, "reason");
    if (machine && input_finish(&input) && machine_begin_maintenance(request->ctx, machine, reason))
        reply_with_machine(request, 200, machine->id);
}

static void accept_key(Request *request) {
    Input input = input_of(request);
    const Machine *machine = machine_of(request);
    KeyAcceptance acceptance = {request_parameter(request, "machine"), input_text(&input, "fingerprint")};
    if (machine && input_finish(&input) && machines_accept_keys(request->ctx, &acceptance, 1))
        reply_with_machine(request, 200, machine->id);
}

static void accept_keys(Request *request) {
    Input input = input_of(request);
    size_t count = input_count(&input, "keys");
    KeyAcceptance *acceptances = ARENA_ARRAY(request->arena, KeyAcceptance, count);
    for (size_t i = 0; i < count; i++) {
        Input item = input_item(&input, "keys", i);
        acceptances[i] = (KeyAcceptance){text_or(input_text(&item, "machine"), ""), input_text(&item, "fingerprint")};
        input_finish(&item);
    }
    if (input_finish(&input) && machines_accept_keys(request->ctx, acceptances, count))
        reply_done(request);
}

static void get_console_key(Request *request) {
    const char *key = console_key_public(request->ctx);
    if (key)
        reply(request, 200, json_pack("{s:s}", "public_key", key));
    else
        fail(request->ctx, ERROR_CONFLICT, "The console has no key until a runner has started.");
}

const Route api_machine_routes[] = {
    {"GET", API "/console-key", get_console_key, ACCESS_OPERATOR, 0},
    {"GET", API "/machines", list_machines, ACCESS_OPERATOR, 0},
    {"POST", API "/machines", register_machines, ACCESS_OPERATOR, 0},
    {"POST", API "/machine-imports", import_machines, ACCESS_OPERATOR, ROUTE_RAW_BODY},
    {"POST", API "/machine-keys", accept_keys, ACCESS_OPERATOR, 0},
    {"GET", MACHINE_API, get_machine, ACCESS_OPERATOR, 0},
    {"PATCH", MACHINE_API, edit_machine, ACCESS_OPERATOR, 0},
    {"DELETE", MACHINE_API, remove_machine, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_API "/accept-key", accept_key, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_API "/check", check_machine, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_API "/maintenance", begin_maintenance, ACCESS_OPERATOR, 0},
    {"DELETE", MACHINE_API "/maintenance", end_maintenance, ACCESS_OPERATOR, 0},
    {"POST", MACHINE_API "/mark-clean", mark_clean, ACCESS_OPERATOR, 0},
    {0},
};
