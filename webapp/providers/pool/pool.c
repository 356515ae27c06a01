#include "providers/pool/pool.h"

#include "db/db.h"
#include "model/clusters/provisioning.h"
#include "model/machines/machine_tenants.h"
#include "model/machines/machine_use.h"
#include "model/network/address_use.h"
#include "providers/pool/preflight.h"
#include "remote/step_script.h"

enum {
    MOUNT_SECONDS = 300
};

// The machine's replacement, or NULL. A changed host key is for an operator to judge, so that machine stays.
static const Machine *replace(Run *run, const Machine *machine) {
    Context *ctx = run->ctx;
    const Finding *error = preflight_error(machine);
    if (!error || machine->offered_key)
        return NULL;
    const char *reason =
        text_format(ctx->arena, "It was replaced in %s/%s: %s", machine->project, machine->cluster, error->fault);
    db_begin(ctx);
    const Machine *spare = machine_swap(ctx, machine->node_id, reason);
    if (spare && text_equal(error->check, "reachability"))
        machine_note_missed_release(ctx, machine->id, machine->cluster_id);
    if (spare && machine->node_id == run->blueprint->controller.items->id)
        provisioning_forget_joins(ctx, machine->cluster_id);
    return db_end(ctx) ? spare : NULL;
}

// Gives each failing machine's place to a spare, and checks the spare. A spare that fails too is not replaced until the
// next retry, so that a fault on the console's side cannot use up the whole pool.
static bool replace_failing(Run *run, MachineList machines) {
    Context *ctx = run->ctx;
    Buffer report = {.arena = ctx->arena};
    for (size_t i = 0; i < machines.count && !failed(ctx); i++) {
        const Machine *spare = replace(run, &machines.items[i]);
        if (!spare)
            continue;
        buffer_format(&report, "%s %s takes its place as %s.\n", preflight_error(&machines.items[i])->fault,
                      spare->name, spare->node);
        machines.items[i] = *spare;
        preflight_run(ctx, (MachineList){.items = &machines.items[i], .count = 1});
    }
    return report.size ? step_log_output(ctx, run->place, "", 0, buffer_bytes(&report)) : !failed(ctx);
}

// Read afresh, since a node may just have been given its machine.
static MachineList machines_of_targets(Run *run) {
    Blueprint fresh = {.machines = machines_of_cluster(run->ctx, run->operation->cluster_id)};
    return blueprint_machines(run->ctx->arena, &fresh, run->blueprint->targets);
}

// When a creation is retried, free machines take the place of those that fail.
static bool check(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    if (!machines_assign(ctx, cluster_id, "plan"))
        return false;
    MachineList machines = machines_of_targets(run);
    if (!preflight_run(ctx, machines))
        return false;
    if (provisioning_is_retried_creation(ctx, run->operation->id) && !replace_failing(run, machines))
        return false;
    return preflight_report(run, machines);
}

// Records how each node is reached, and what its machine allows.
static bool acquire(Run *run) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    MachineList machines = blueprint_machines(ctx->arena, run->blueprint, run->blueprint->nodes);
    TextList console_sources = {0};
    bool confines_jobs = true;
    db_begin(ctx);
    step_log_expect_nodes(ctx, run->place, machines.count);
    FOR_EACH (machine, machines) {
        const char *source = machine->hardware.console_address;
        if (!source)
            fail(
                ctx, ERROR_EXTERNAL,
                "%s does not say where the console's connection comes from, so its firewall would lock the console out",
                machine->name);
        else if (!text_list_has(console_sources, source))
            text_list_add(ctx->arena, &console_sources, source);
        confines_jobs = confines_jobs && (!machine->plan_id || machine->hardware.confines_jobs);
        tenants_note(ctx, machine->id, cluster_id);
        provisioning_set_machine(ctx, machine->node_id, machine->peer_address, machine->ssh_route);
        const char *output =
            text_format(ctx->arena, "machine: %s\naddress: %s\n", machine->name, machine->peer_address);
        step_log_output(ctx, run->place, machine->node, 0, bytes_of(output));
    }
    provisioning_set_sources(ctx, cluster_id, console_sources, (TextList){0});
    // Slurm cannot change how it tracks the jobs that are running.
    if (run->blueprint->cluster->status != STATUS_RUNNING)
        provisioning_set_confinement(ctx, cluster_id, confines_jobs);
    else if (!confines_jobs && provisioning_confinement(ctx, cluster_id) == CONFINEMENT_CGROUPS)
        fail(ctx, ERROR_EXTERNAL, "This cluster confines jobs by cgroups, and a worker's machine has no usable ones");
    return db_end(ctx);
}

// As templates/node/pool/mount.sh reads it. No field can hold white space.
static const char *volume_line(Arena *arena, const Mount *mount) {
    const VolumeSource *source = &mount->volume.source;
    return text_format(arena, "%s %s %s %s%s", mount->path, text_or(source->type, "folder"), source->source,
                       text_or(source->options, "defaults"), volume_is_read_only(&mount->volume) ? ",ro" : "");
}

// Mounts the volumes, now and at every boot.
static bool mount_volumes(Run *run) {
    Arena *arena = run->ctx->arena;
    MountList mounts = run->blueprint->mounts;
    TextList lines = {0};
    FOR_EACH (mount, mounts)
        text_list_add(arena, &lines, volume_line(arena, mount));
    if (!lines.count)
        return true;
    Script script = step_script(run, "pool/mount.sh", MOUNT_SECONDS);
    bundle_add_lines(&script.files, "wanted", lines);
    return step_script_run(run, &script, script_calls(arena, run->blueprint->targets));
}

// Registered machines run on without the console, and start their own services when they boot.
static bool revive(Context *ctx, bool is_start) {
    (void)ctx;
    (void)is_start;
    return true;
}

static bool reboot(Run *run, const Node *node) {
    const Machine *machine = blueprint_machine(run->blueprint, node);
    return machine ? pool_reboot(run, machine) : fail(run->ctx, ERROR_CONFLICT, "%s has no machine", node->name);
}

// Each machine fetches the image's packages itself.
static bool prepare_image(Run *run, const Image *image) {
    (void)run;
    (void)image;
    return true;
}

static bool attach_volume(Run *run, const ClusterMount *change) {
    (void)change; // the blueprint has it
    return mount_volumes(run);
}

static bool detach_volume(Run *run, const ClusterMount *change) {
    return step_script_check_volume(run, change, "unmount");
}

static bool release(Run *run, NodeList nodes) {
    return pool_release(run, blueprint_machines(run->ctx->arena, run->blueprint, nodes));
}

// An address that cannot be detached is no failure: a chore goes on trying.
static bool release_all(Run *run) {
    Context *ctx = run->ctx;
    AddressList addresses = addresses_of_cluster(ctx, run->blueprint->cluster->id);
    for (size_t i = 0; i < addresses.count && !failed(ctx); i++)
        if (!pool_detach_address(ctx, &run->place, &addresses.items[i]))
            address_take_fault(ctx, &addresses.items[i]);
    return !failed(ctx) && pool_release(run, run->blueprint->machines);
}

static const Step STEPS[] = {
    {.name = "preflight", .perform = check},
    {.name = "acquire", .perform = acquire},
    {.name = "install", .perform = pool_install},
    {.name = "volumes", .perform = mount_volumes},
    {0},
};

const Provider POOL_PROVIDER = {
    .name = "pool",
    .boot_ms = POOL_BOOT_LIMIT_MS / 2,
    .steps = STEPS,
    .revive = revive,
    .reboot = reboot,
    .begin_reboot = pool_begin_reboot,
    .power_cycle = pool_power_cycle,
    .prepare_image = prepare_image,
    .set_image = pool_upgrade,
    .supply_packages = pool_supply_packages,
    .inspect_volume = pool_inspect_volume,
    .attach_volume = attach_volume,
    .detach_volume = detach_volume,
    .attach_address = pool_attach_address,
    .detach_address = pool_detach_address,
    .publish = pool_publish,
    .retire_head = pool_retire_head,
    .release = release,
    .release_all = release_all,
    .audit = &POOL_AUDIT,
};
