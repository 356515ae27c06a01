#include "providers/pool/preflight.h"

#include "base/files.h"
#include "base/settings.h"
#include "gpu/smi.h"
#include "model/catalog/image_file.h"
#include "model/machines/machine_check.h"
#include "model/machines/machine_holdings.h"
#include "model/machines/machine_tenants.h"
#include "model/nodes/head_swap.h"
#include "providers/pool/preflight_saved.h"
#include "providers/pool/preflight_uid.h"
#include "remote/ssh.h"

enum {
    PATIENCE_SECONDS = 120,
    SPARE_SECONDS = 8,
    OUTPUT_LIMIT = 256 * 1024,
    IDENTITY_LIMIT = 256
};

typedef LIST_OF(Machine *) Subjects;

typedef struct {
    const ScriptCall *first;
    Time *times;
} Arrivals;

static NodeList nodes_of(Arena *arena, Subjects subjects) {
    NodeList nodes = {0};
    FOR_EACH (subject, subjects)
        *LIST_PUSH(arena, &nodes) = machine_as_node(*subject);
    return nodes;
}

static void conclude(Context *ctx, Machine *machine, Finding finding) {
    machine->findings = (FindingList){0};
    *LIST_PUSH(ctx->arena, &machine->findings) = finding;
    machine_record_check(ctx, machine);
}

// True where the key on offer was foretold and is now pinned, so that there is more to see.
static bool meet_key(Context *ctx, Machine *machine, const SshSighting *sighting) {
    machine->offered_key = sighting->key;
    machine->offered_by_jump = sighting->is_jump;
    const MachineHop *hop = sighting->is_jump ? &machine->jump : &machine->ssh;
    bool foretold =
        hop->expected_fingerprint && text_equal(hop->expected_fingerprint, machine_key_fingerprint(ctx, sighting->key));
    const Machine *pinned = foretold ? machine_pin_expected_key(ctx, machine) : NULL;
    if (pinned)
        *machine = *pinned;
    else
        conclude(ctx, machine, preflight_judge_key(ctx, machine));
    return pinned != NULL;
}

// Gives the machines whose every hop has shown the key on record. The others get their finding. A machine is looked at
// again after a foretold key is pinned, since its own key is seen only once its jump host's is accepted.
static Subjects verify_keys(Context *ctx, Subjects waiting) {
    Subjects verified = {0};
    while (waiting.count && !failed(ctx)) {
        Subjects again = {0};
        const SshSighting *sightings = ssh_sight_keys(ctx, nodes_of(ctx->arena, waiting));
        for (size_t i = 0; sightings && i < waiting.count; i++) {
            Machine *machine = waiting.items[i];
            machine->offered_key = NULL;
            if (sightings[i].verified)
                *LIST_PUSH(ctx->arena, &verified) = machine;
            else if (!sightings[i].key)
                conclude(ctx, machine,
                         preflight_judge_silence(ctx->arena, machine, sightings[i].complaint, sightings[i].timed_out));
            else if (meet_key(ctx, machine, &sightings[i]))
                *LIST_PUSH(ctx->arena, &again) = machine;
        }
        waiting = again;
    }
    return verified;
}

static const char *own_identity(Context *ctx, const char *path) {
    Context quiet = {.arena = ctx->arena};
    Bytes content;
    return file_read(&quiet, path, IDENTITY_LIMIT, &content) ? text_or(text_trim(ctx->arena, content.data), NULL)
                                                             : NULL;
}

Script preflight_script(Context *ctx, int patience, bool is_whole) {
    Script script = {.path = "preflight/facts.sh",
                     .seconds = patience + SPARE_SECONDS,
                     .files = {.arena = ctx->arena},
                     .output_limit = is_whole ? SAVED_FILE_LIMIT : OUTPUT_LIMIT,
                     .own_connection = true};
    bundle_add_shipped(ctx, &script.files, "preflight", "preflight");
    bundle_add_value(&script.files, "patience", "%d", patience);
    bundle_add_flag(&script.files, "whole", is_whole);
    bundle_add_value(&script.files, "smi-fields", "%s", SMI_FIELDS);
    bundle_add_value(&script.files, "first-member-id", "%s", DB_INT(ctx->settings->first_member_id));
    bundle_add_value(&script.files, "last-member-id", "%s", DB_INT(ctx->settings->last_member_id));
    return script;
}

bool preflight_has_answer(const ScriptCall *call, const Facts *facts) {
    return call->outcome == SCRIPT_SUCCEEDED && facts_number(facts, "clock") >= 0;
}

void preflight_set_image(Context *ctx, Examination *examination, const Image *image) {
    examination->image = image;
    examination->image_brings_more =
        image && (image->setup_script || (image->id && image_file_list(ctx, image->id).count));
}

// NULL for a machine that no cluster has.
static const Machine *controller_beside(Context *ctx, const Machine *machine) {
    NodeList nodes = machine->node_id ? nodes_of_cluster(ctx, machine->cluster_id) : (NodeList){0};
    FOR_EACH (node, nodes)
        if (node->roles & NODE_CONTROLLER && !node->released_at)
            return machine_of_node(ctx, node->id);
    return NULL;
}

Examination preflight_examination(Context *ctx, Machine *machine, Facts facts, Time answered_at) {
    machine->hardware = facts_hardware(&facts);
    Examination examination = {.arena = ctx->arena, .machine = machine, .facts = facts, .answered_at = answered_at};
    if (ctx->db) {
        examination.console_system_id = own_identity(ctx, "/etc/machine-id");
        examination.console_boot_id = own_identity(ctx, "/proc/sys/kernel/random/boot_id");
    }
    if (!machine->id)
        return examination;
    const Cluster *cluster = machine->node_id ? cluster_get(ctx, machine->cluster_id) : NULL;
    examination.plan = machine->plan_id ? plan_get(ctx, machine->plan_id) : NULL;
    examination.twin = machine_twin(ctx, machine);
    preflight_set_image(ctx, &examination, cluster ? image_get(ctx, cluster->image_id) : NULL);
    return examination;
}

int64_t preflight_stored_uid(Context *ctx, const Machine *machine) {
    return machine->node_id ? machine_slurm_uid(controller_beside(ctx, machine)) : 0;
}

// 0 unless the machine is taking the controller's place in a cluster whose workers have their uid already.
static int64_t uid_of_workers(Context *ctx, const Machine *controller) {
    MachineList machines = head_is_unfinished(ctx, controller->node_id)
                               ? machines_of_cluster(ctx, controller->cluster_id)
                               : (MachineList){0};
    FOR_EACH (machine, machines)
        if (machine->plan_id)
            return machine_slurm_uid(machine);
    return 0;
}

// A cluster's uid is chosen when its controller is checked, from all of its machines that are checked with it.
static int64_t cluster_uid(Context *ctx, Subjects subjects, const Facts *facts, const Machine *machine) {
    const Machine *controller = controller_beside(ctx, machine);
    LIST_OF(Facts) members = {0};
    for (size_t i = 0; i < subjects.count && controller; i++)
        if (subjects.items[i]->id == controller->id)
            *LIST_PUSH(ctx->arena, &members) = facts[i];
    if (!members.count)
        return machine_slurm_uid(controller);
    int64_t settled = uid_of_workers(ctx, controller);
    if (settled)
        return settled;
    for (size_t i = 0; i < subjects.count; i++)
        if (subjects.items[i]->cluster_id == machine->cluster_id)
            *LIST_PUSH(ctx->arena, &members) = facts[i];
    return uid_choose(members.items, members.count);
}

static void record_findings(Context *ctx, Machine *machine, Examination *examination) {
    const Facts *facts = &examination->facts;
    // Or a machine that hung over its exports would seem to have none, and be reimaged.
    machine->discovered = !facts_text(facts, "unfinished");
    if (machine->discovered)
        holdings_record(ctx, machine->id,
                        &(HoldingsReport){.own_names = facts_all(facts, "known_as"),
                                          .exports = facts_all(facts, "export"),
                                          .foreign_folders = facts_all(facts, "foreign_folder")});
    if (facts_number(facts, "last_cluster") > 0)
        tenants_note_reported(ctx, machine->id, facts_number(facts, "last_cluster"));
    machine->peer_address = text_or(machine->node_address, machine->hardware.seen_address);
    if (!machine->hardware.slurm_uid)
        machine->hardware.slurm_uid = examination->slurm_uid;
    machine->findings = preflight_judge(examination);
    machine_record_check(ctx, machine);
}

static void examine_all(Context *ctx, Subjects subjects, ScriptCalls calls, const Time *answered_at) {
    Facts *facts = ARENA_ARRAY(ctx->arena, Facts, subjects.count);
    for (size_t i = 0; i < subjects.count; i++)
        facts[i] = facts_parse(ctx->arena, calls.items[i].output);
    Id cluster_id = 0;
    int64_t uid = 0;
    for (size_t i = 0; i < subjects.count; i++) {
        Machine *machine = subjects.items[i];
        const ScriptCall *call = &calls.items[i];
        if (!preflight_has_answer(call, &facts[i])) {
            conclude(ctx, machine,
                     preflight_judge_silence(ctx->arena, machine, call->output, call->outcome == SCRIPT_TIMED_OUT));
            continue;
        }
        if (machine->cluster_id != cluster_id) {
            cluster_id = machine->cluster_id;
            uid = cluster_id ? cluster_uid(ctx, subjects, facts, machine) : 0;
        }
        Examination examination = preflight_examination(ctx, machine, facts[i], answered_at[i]);
        examination.slurm_uid = uid;
        record_findings(ctx, machine, &examination);
    }
}

static bool note_arrival(Context *ctx, const ScriptCall *call, void *listener) {
    (void)ctx;
    const Arrivals *arrivals = listener;
    arrivals->times[call - arrivals->first] = clock_now();
    return true;
}

bool preflight_run(Context *ctx, MachineList machines) {
    Subjects subjects = {0};
    FOR_EACH (machine, machines)
        *LIST_PUSH(ctx->arena, &subjects) = machine;
    subjects = verify_keys(ctx, subjects);
    Script script = preflight_script(ctx, PATIENCE_SECONDS, false);
    bundle_add_lines(&script.files, "volume-servers", holdings_servers(ctx));
    bundle_add_lines(&script.files, "volume-folders", holdings_folders(ctx));
    ScriptCalls calls = script_calls(ctx->arena, nodes_of(ctx->arena, subjects));
    Arrivals arrivals = {calls.items, ARENA_ARRAY(ctx->arena, Time, calls.count)};
    if (!script_run(ctx, &script, calls, note_arrival, &arrivals))
        return false;
    examine_all(ctx, subjects, calls, arrivals.times);
    return !failed(ctx);
}

const Finding *preflight_error(const Machine *machine) {
    return machine->findings.count && machine->findings.items[0].is_error ? machine->findings.items : NULL;
}

static Bytes findings_text(Arena *arena, const Machine *machine) {
    Buffer text = {.arena = arena};
    buffer_format(&text, "machine: %s\n", machine->name);
    FOR_EACH (finding, machine->findings)
        buffer_format(&text, "%s: %s %s\n", finding->is_error ? "error" : "warning", finding->fault, finding->fix);
    return buffer_bytes(&text);
}

bool preflight_report(Run *run, MachineList machines) {
    Context *ctx = run->ctx;
    TextList culprits = {0};
    const Finding *first = NULL;
    step_log_expect_nodes(ctx, run->place, machines.count);
    FOR_EACH (machine, machines) {
        const Finding *error = preflight_error(machine);
        const char *name = text_or(machine->node, machine->name);
        step_log_output(ctx, run->place, name, error != NULL, findings_text(ctx->arena, machine));
        first = first ? first : error;
        if (error)
            text_list_add(ctx->arena, &culprits, name);
    }
    return !failed(ctx) && (!first || run_blame(run, culprits, first->fault, first->fix));
}
