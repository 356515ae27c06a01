// Mounts or unmounts one volume on every node of a running cluster, or on none. It restarts nothing.
#include "db/db.h"
#include "model/volumes/mount_change.h"
#include "providers/providers.h"
#include "remote/step_script.h"
#include "runner/provision/folders.h"
#include "runner/provision/member_ssh.h"
#include "runner/provision/node_conf.h"
#include "runner/provision/software.h"

enum {
    STEP_SECONDS = 90
};

static const ClusterMount *claim(const Run *run) {
    return mount_claim(run->ctx, run->blueprint->cluster, run->operation->id, run->parameters);
}

// Lustre's servers open connections to their clients, so the firewalls must let those in before the mount.
static bool rewrite_firewalls(Run *run) {
    Script script = step_script(run, "steps/firewall.sh", STEP_SECONDS);
    ScriptCalls calls = script_calls(run->ctx->arena, run->blueprint->nodes);
    FOR_EACH (call, calls)
        bundle_add_template(run->ctx, &call->files, "firewall.nft",
                            node_conf_firewall(run->ctx, run->blueprint, call->node->roles & NODE_LOGIN));
    return step_script_run(run, &script, calls);
}

static bool put_on(Run *run, const ClusterMount *change) {
    Blueprint *wanted = ARENA_NEW(run->ctx->arena, Blueprint);
    *wanted = *run->blueprint;
    if (!change->is_recorded)
        *LIST_PUSH(run->ctx->arena, &wanted->mounts) = change->mount;
    run->blueprint = wanted;
    if (text_equal(change->mount.volume.source.type, "lustre") && !rewrite_firewalls(run))
        return false;
    return provider_of(wanted)->attach_volume(run, change) && step_script_check_volume(run, change, "present") &&
           banner_update(run, wanted->mounts) && software_update_modules(run, wanted->mounts);
}

static bool take_off(Run *run, const ClusterMount *change) {
    MountList staying = {0};
    FOR_EACH (mount, run->blueprint->mounts)
        if (!text_equal(mount->path, change->mount.path))
            *LIST_PUSH(run->ctx->arena, &staying) = *mount;
    return provider_of(run->blueprint)->detach_volume(run, change) && banner_update(run, staying) &&
           software_update_modules(run, staying);
}

// Records the mount or unmount in one transaction with the step's success. A crash or Cancel between the two would
// leave a finished change with an operation that says otherwise.
static bool record(Run *run) {
    db_begin(run->ctx);
    if (claim(run) && mount_settle(run->ctx, run->operation->id, true))
        step_log_succeed(run->ctx, run->place);
    return db_end(run->ctx);
}

static bool check_path(Run *run) {
    const ClusterMount *change = claim(run);
    return change && step_script_check_volume(run, change, "vacant");
}

static bool mount(Run *run) {
    const ClusterMount *change = claim(run);
    const char *folder_fault; // the Volumes tab shows it, and the mount is good without the folder
    return change && mount_mark_begun(run->ctx, run->operation->id) && put_on(run, change) &&
           folders_apply_to(run, change->mount.volume.name, &folder_fault) && record(run);
}

static bool check_use(Run *run) {
    const ClusterMount *change = claim(run);
    return change && step_script_check_volume(run, change, "unneeded");
}

static bool unmount(Run *run) {
    const ClusterMount *change = claim(run);
    return change && mount_mark_begun(run->ctx, run->operation->id) && take_off(run, change) && record(run);
}

// Reverses the change on every node, but only if this operation began it. The direction follows from the record: a
// volume that is recorded as mounted was being unmounted, and so goes back on.
static bool undo(Run *run) {
    const ClusterMount *change =
        mount_at(mount_list(run->ctx, run->blueprint->cluster->id), json_get_text(run->parameters, "mount_path"));
    if (change && change->operation_id == run->operation->id && change->is_begun &&
        !(change->is_recorded ? put_on : take_off)(run, change))
        return false;
    return mount_settle(run->ctx, run->operation->id, false);
}

static const Step MOUNT_STEPS[] = {
    {"check", "Check that the path is free", check_path},
    {"mount", "Mount the volume on every node", mount},
};

static const Step UNMOUNT_STEPS[] = {
    {"check", "Check that nothing uses the volume", check_use},
    {"unmount", "Unmount the volume on every node", unmount},
};

const Kind KIND_MOUNT = {
    .name = "mount",
    .steps = MOUNT_STEPS,
    .step_count = COUNT_OF(MOUNT_STEPS),
    .advice = "A volume is mounted on every node or on none. Mend the cause, then retry.",
    .undo = {"undo", "Leave every node as it was", undo},
};

const Kind KIND_UNMOUNT = {
    .name = "unmount",
    .steps = UNMOUNT_STEPS,
    .step_count = COUNT_OF(UNMOUNT_STEPS),
    .advice = "A volume is never unmounted by force. The step's output lists what holds it on each node. Retry when "
              "that has ended.",
    .undo = {"undo", "Leave every node as it was", undo},
};
