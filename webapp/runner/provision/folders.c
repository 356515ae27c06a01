#include "runner/provision/folders.h"

#include <inttypes.h>

#include "model/members/member_group.h"
#include "model/members/roster.h"
#include "model/volumes/volume_access.h"
#include "remote/step_script.h"

enum {
    STEP_SECONDS = 300,
    FAULT_LIMIT = 400,
    REPORT_LIMIT = 1024 * 1024, // a line for every group on every volume
};

// Each volume once, although it may be mounted twice.
static MountList writable_mounts(const Run *run, const char *only) {
    MountList mounts = {0};
    TextList names = {0};
    FOR_EACH (mount, run->blueprint->mounts) {
        const char *name = mount->volume.name;
        if (mount_is_read_only(mount) || text_list_has(names, name) || (only && !text_equal(name, only)))
            continue;
        text_list_add(run->ctx->arena, &names, name);
        *LIST_PUSH(run->ctx->arena, &mounts) = *mount;
    }
    return mounts;
}

static bool has_group_folders(const Volume *volume) {
    return volume->access.group_folders && !volume_is_read_only(volume);
}

// As steps/folders.sh reads it.
static const char *volume_line(const Run *run, const Mount *mount) {
    const Volume *volume = &mount->volume;
    const char *place = volume->local ? "local" : "pool";
    const char *choice = volume->access.revision > 1 ? "chosen" : "default";
    // Settled on root, the script neither changes nor makes a common folder.
    const char *writers = volume_writers_name(volume->access.writers);
    bool is_due = writers && volume_access_is_due(run->ctx, run->blueprint->cluster->id, volume);
    return text_format(run->ctx->arena, "%" PRId64 " %s %s %s %" PRId64 " %s %s", volume->id, mount->path,
                       volume_is_read_only(volume) ? "dataset" : place, text_or(writers, "root"), volume->access.gid,
                       is_due ? choice : "settled", has_group_folders(volume) ? "groups" : "-");
}

// The node is untrusted, so it only picks one of the folder's two possible names.
static VolumeFolder read_folder(Arena *arena, const ScriptCall *call, const Volume *volume, int64_t gid,
                                const char *usual_name, const char *other_name) {
    const char *key = text_format(arena, "%" PRId64 " %" PRId64, volume->id, gid);
    const char *fault = script_reported(arena, call, text_format(arena, "fault %s", key));
    TextList words = text_words(arena, script_reported(arena, call, text_format(arena, "folder %s", key)));
    VolumeFolder folder = {.gid = gid, .name = usual_name, .writers = WRITERS_UNKNOWN};
    if (words.count == 3 && text_to_int(words.items[2], 0, UINT32_MAX, &folder.writer_gid)) {
        folder.name = text_equal(words.items[0], other_name) ? other_name : usual_name;
        folder.writers = volume_writers_named(words.items[1]);
    }
    if (folder.writers != WRITERS_GROUP)
        folder.writer_gid = 0;
    if (fault)
        folder.fault = step_log_printable(arena, bytes_of(fault), FAULT_LIMIT);
    else if (folder.writers == WRITERS_UNKNOWN)
        folder.fault = call->outcome == SCRIPT_SUCCEEDED ? "It was not reached" : step_script_cause(arena, call);
    return folder;
}

static VolumeFolderList read_folders(Arena *arena, const ScriptCall *call, const Volume *volume,
                                     MemberGroupList groups) {
    VolumeFolderList folders = {0};
    *LIST_PUSH(arena, &folders) = read_folder(arena, call, volume, 0, "", "common");
    for (size_t i = 0; has_group_folders(volume) && i < groups.count; i++) {
        const MemberGroup *group = &groups.items[i];
        const char *name = text_format(arena, "groups/%s", group->name);
        *LIST_PUSH(arena, &folders) =
            read_folder(arena, call, volume, group->gid, name, text_format(arena, "%s@%" PRId64, name, group->gid));
    }
    return folders;
}

static Script folders_script(const Run *run, MountList mounts, MemberGroupList groups) {
    Arena *arena = run->ctx->arena;
    TextList volume_lines = {0};
    TextList group_lines = {0};
    FOR_EACH (mount, mounts)
        text_list_add(arena, &volume_lines, volume_line(run, mount));
    FOR_EACH (group, groups)
        text_list_format(arena, &group_lines, "%s %" PRId64, group->name, group->gid);
    Script script = step_script(run, "steps/folders.sh", STEP_SECONDS);
    script.output_limit = REPORT_LIMIT;
    script.place = (StepPlace){0}; // its report would hide the output of the step's own script
    bundle_add_lines(&script.files, "volumes", volume_lines);
    bundle_add_lines(&script.files, "groups", group_lines);
    return script;
}

bool folders_apply_to(Run *run, const char *volume, const char **fault) {
    Context *ctx = run->ctx;
    Id cluster_id = run->blueprint->cluster->id;
    MountList mounts = writable_mounts(run, volume);
    *fault = NULL;
    if (!mounts.count || !roster_is_used(ctx, cluster_id))
        return !failed(ctx);
    MemberGroupList groups = member_group_list(ctx, cluster_id);
    Script script = folders_script(run, mounts, groups);
    ScriptCalls calls = script_calls(ctx->arena, run->blueprint->login);
    if (failed(ctx) || !calls.count || !script_run(ctx, &script, calls, NULL, NULL))
        return !failed(ctx);
    FOR_EACH (mount, mounts) {
        VolumeFolderList folders = read_folders(ctx->arena, calls.items, &mount->volume, groups);
        volume_record_folders(ctx, cluster_id, &mount->volume, folders);
        FOR_EACH (folder, folders)
            *fault = text_or(*fault, folder->fault);
    }
    return !failed(ctx);
}

bool folders_apply(Run *run) {
    const char *fault;
    return folders_apply_to(run, NULL, &fault);
}
