#include "web/machines/fields.h"

#include "model/machines/machine_holdings.h"
#include "model/machines/machine_register.h"
#include "web/kit/kit.h"

#define STATES "free|in_use|maintenance|held|unaccepted|unchecked|failing"
#define VALUE(field) IN(MachineRequest, values[MACHINE_FIELD_##field])

static const Field MACHINE_INPUT_FIELDS[] = {
    {"address", VALUE(ADDRESS), .flags = FIELD_NULLABLE,
     .about = "[user@]host[:port]; at registration also a hostlist."},
    {"name", VALUE(NAME), .flags = FIELD_NULLABLE, .about = "The address, where it is missing."},
    {"port", VALUE(PORT), .flags = FIELD_NULLABLE | FIELD_OR_NUMBER, .usual = "22"},
    {"user", VALUE(USER), .flags = FIELD_NULLABLE, .usual = "root"},
    {"jump_host", VALUE(JUMP_HOST), .flags = FIELD_NULLABLE, .about = "[user@]host[:port]"},
    {"site", VALUE(SITE), .flags = FIELD_NULLABLE, .about = "The plan's, where it is missing."},
    {"plan", VALUE(PLAN), .flags = FIELD_NULLABLE, .about = "A plan's name, or `service`."},
    {"switch", VALUE(SWITCH), .flags = FIELD_NULLABLE},
    {"node_address", VALUE(NODE_ADDRESS), .flags = FIELD_NULLABLE, .about = "The IP address that other nodes use."},
    {"fingerprint", VALUE(FINGERPRINT), .flags = FIELD_NULLABLE,
     .about = "A host key with this fingerprint is accepted unasked."},
    {"jump_fingerprint", VALUE(JUMP_FINGERPRINT), .flags = FIELD_NULLABLE},
    {"allow_console_host", IN(MachineRequest, allow_console_host),
     .about = "Accepts that a cluster's root on the console's own host can reach every other cluster."},
    {0},
};
const Shape MACHINE_INPUT = {INPUT("MachineRequest", MachineRequest),
                             .about = "Registering needs `address` and `plan`.", .fields = MACHINE_INPUT_FIELDS};

static const Field MACHINE_QUERY_FIELDS[] = {
    {"state", IN(MachineFilter, state), .choices = STATES},
    {"site", IN(MachineFilter, site)},
    {"plan", IN(MachineFilter, plan), .about = "A plan's name, or `service`."},
    {0},
};
const Shape MACHINE_QUERY = {INPUT(NULL, MachineFilter), .fields = MACHINE_QUERY_FIELDS};

const Shape MAINTENANCE_INPUT = ONE_TEXT("reason", .flags = FIELD_REQUIRED, .most = 200, .label = "Reason",
                                         .about = "For other operators; up to 200 characters.");

static const Field FINGERPRINT_INPUT_FIELDS[] = {
    {"fingerprint", IN(KeyAcceptance, fingerprint), .flags = FIELD_REQUIRED},
    {0},
};
const Shape FINGERPRINT_INPUT = {INPUT(NULL, KeyAcceptance), .fields = FINGERPRINT_INPUT_FIELDS};

static const Field ACCEPTANCE_INPUT_FIELDS[] = {
    {"machine", IN(KeyAcceptance, machine), .flags = FIELD_REQUIRED},
    {"fingerprint", IN(KeyAcceptance, fingerprint), .flags = FIELD_REQUIRED},
    {0},
};
static const Shape ACCEPTANCE_INPUT = {INPUT(NULL, KeyAcceptance), .preset = &(const KeyAcceptance){.machine = ""},
                                       .fields = ACCEPTANCE_INPUT_FIELDS};

static const Field HOST_KEYS_INPUT_FIELDS[] = {
    {"keys", AS(FIELD_OBJECTS, HostKeysRequest, keys), .flags = FIELD_REQUIRED, .shape = &ACCEPTANCE_INPUT},
    {0},
};
const Shape HOST_KEYS_INPUT = {INPUT(NULL, HostKeysRequest), .fields = HOST_KEYS_INPUT_FIELDS};

static const Field HARDWARE_ANSWER_FIELDS[] = {
    {"hostname", IN(MachineHardware, hostname), .flags = FIELD_NULLABLE},
    {"os", IN(MachineHardware, os_name), .flags = FIELD_NULLABLE},
    {"release", IN(MachineHardware, os_release), .flags = FIELD_NULLABLE},
    {"cpus", IN(MachineHardware, cpus), .flags = FIELD_NULL_IF_ZERO},
    {"memory_mib", IN(MachineHardware, memory_mib), .flags = FIELD_NULL_IF_ZERO},
    {"gpus", IN(MachineHardware, gpus), .flags = FIELD_NULL_IF_NEGATIVE,
     .about = "Null where they could not be counted."},
    {"gpu_model", IN(MachineHardware, gpu_model), .flags = FIELD_NULLABLE},
    {"gpu_memory_mib", IN(MachineHardware, gpu_memory_mib), .flags = FIELD_NULL_IF_ZERO},
    {"gpu_driver", IN(MachineHardware, gpu_driver), .flags = FIELD_NULLABLE},
    {"rdma_devices", IN(MachineHardware, rdma_devices)},
    {"gpu_direct", IN(MachineHardware, gpu_direct), .flags = FIELD_NULLABLE,
     .about = "How RDMA devices reach the GPUs' memory: DMA-BUF, nvidia-peermem or none. Null without such devices, or "
              "before a driver is loaded."},
    {"confines_jobs", IN(MachineHardware, confines_jobs)},
    {0},
};
static const Shape HARDWARE_ANSWER = {ANSWER(NULL, MachineHardware), .fields = HARDWARE_ANSWER_FIELDS};

static void complete_finding(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "severity", ((const Finding *)item)->is_error ? "error" : "warning");
}

static const Field FINDING_ANSWER_FIELDS[] = {
    {"check", IN(Finding, check)},
    {"severity", COMPUTED(FIELD_TEXT), .choices = "error|warning"},
    {"fault", IN(Finding, fault)},
    {"fix", IN(Finding, fix)},
    {0},
};
static const Shape FINDING_ANSWER = {ANSWER(NULL, Finding), .complete = complete_finding,
                                     .fields = FINDING_ANSWER_FIELDS};

static void complete_offered_key(Request *request, const void *item, json_t *answer) {
    const Machine *machine = item;
    const MachineHop *hop = machine->offered_by_jump ? &machine->jump : &machine->ssh;
    JSON_SET(answer, "{ss? ss sb}", "fingerprint", machine_key_fingerprint(request->ctx, machine->offered_key), "of",
             machine->offered_by_jump ? "jump_host" : "machine", "changed", hop->host_key != NULL);
}

static const Field OFFERED_KEY_ANSWER_FIELDS[] = {
    {"fingerprint", COMPUTED(FIELD_TEXT)},
    {"of", COMPUTED(FIELD_TEXT), .choices = "machine|jump_host"},
    {"changed", COMPUTED(FIELD_FLAG)},
    {0},
};
static const Shape OFFERED_KEY_ANSWER = {ANSWER(NULL, Machine), .complete = complete_offered_key,
                                         .fields = OFFERED_KEY_ANSWER_FIELDS};

static void complete_machine(Request *request, const void *item, json_t *answer) {
    Context *ctx = request->ctx;
    const Machine *machine = item;
    JSON_SET(answer, "{ss ss? ss? ss?}", "state", machine_state_info(machine->state)->name, "jump_host",
             machine_hop_text(ctx->arena, &machine->jump), "fingerprint",
             machine_key_fingerprint(ctx, machine->ssh.host_key), "jump_fingerprint",
             machine_key_fingerprint(ctx, machine->jump.host_key));
    if (machine->offered_key)
        JSON_SET(answer, "{so}", "offered_key", json_of(request, &OFFERED_KEY_ANSWER, machine));
    if (machine->discovered)
        JSON_SET(answer, "{so}", "hardware", json_of(request, &HARDWARE_ANSWER, &machine->hardware));
}

static const Field MACHINE_ANSWER_FIELDS[] = {
    {"name", IN(Machine, name)},
    {"state", COMPUTED(FIELD_TEXT), .choices = STATES},
    {"address", IN(Machine, ssh.address)},
    {"port", IN(Machine, ssh.port)},
    {"user", IN(Machine, ssh.user)},
    {"jump_host", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"site", IN(Machine, site)},
    {"plan", IN(Machine, plan)},
    {"switch", IN(Machine, switch_label), .flags = FIELD_NULLABLE},
    {"node_address", IN(Machine, peer_address), .flags = FIELD_NULLABLE, .about = "As given or else as discovered."},
    {"allow_console_host", IN(Machine, allow_console_host)},
    {"fingerprint", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "Of the accepted host key."},
    {"jump_fingerprint", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"offered_key", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &OFFERED_KEY_ANSWER},
    {"project", IN(Machine, project), .flags = FIELD_NULLABLE},
    {"cluster", IN(Machine, cluster), .flags = FIELD_NULLABLE},
    {"node", IN(Machine, node), .flags = FIELD_NULLABLE},
    {"maintenance_reason", IN(Machine, maintenance_reason), .flags = FIELD_NULLABLE},
    {"held_reason", IN(Machine, held_reason), .flags = FIELD_NULLABLE},
    {"used_by", IN(Machine, used_by), .about = "The projects that have been root on it since its last reimaging."},
    {"kept", IN(Machine, is_kept),
     .about = "Only the project in `used_by` can get it. With several there, or an unknown one, none can."},
    {"checking", IN(Machine, checking)},
    {"checked_at", AS(FIELD_TIME, Machine, checked_at)},
    {"findings", AS(FIELD_OBJECTS, Machine, findings), .shape = &FINDING_ANSWER},
    {"hardware", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &HARDWARE_ANSWER},
    {0},
};
const Shape MACHINE_ANSWER = {ANSWER("Machine", Machine), .complete = complete_machine,
                              .fields = MACHINE_ANSWER_FIELDS};

static const Field REGISTRATION_ANSWER_FIELDS[] = {
    {"items", AS(FIELD_OBJECTS, Registration, machines), .shape = &MACHINE_ANSWER},
    {"ignored_columns", IN(Registration, ignored_columns)},
    {0},
};
const Shape REGISTRATION_ANSWER = {ANSWER(NULL, Registration), .fields = REGISTRATION_ANSWER_FIELDS};

static const Field HOLDINGS_ANSWER_FIELDS[] = {
    {"volumes", IN(Holdings, volumes)},
    {"exports", IN(Holdings, exports), .about = "Exported folders and running file servers."},
    {0},
};
static const Shape HOLDINGS_ANSWER = {ANSWER(NULL, Holdings), .fields = HOLDINGS_ANSWER_FIELDS};

static const Field ERASURE_ANSWER_FIELDS[] = {
    {"erases", .type = FIELD_OBJECT, .shape = &HOLDINGS_ANSWER},
    {0},
};
const Shape ERASURE_ANSWER = {ANSWER("Erasure", Holdings), .fields = ERASURE_ANSWER_FIELDS};

static const Field CONSOLE_KEY_ANSWER_FIELDS[] = {
    {"public_key", IN(OneText, text), .about = "One line for authorized_keys."},
    {0},
};
const Shape CONSOLE_KEY_ANSWER = {ANSWER(NULL, OneText), .fields = CONSOLE_KEY_ANSWER_FIELDS};
