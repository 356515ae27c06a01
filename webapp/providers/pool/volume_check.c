// Trying a volume on a registered machine.
#include "base/unicode.h"
#include "model/machines/machine.h"
#include "model/volumes/volume_change.h"
#include "providers/pool/pool.h"
#include "remote/blueprint.h"
#include "remote/script.h"

enum {
    CHECK_SECONDS = 30,
    MACHINES_TRIED = 3,
    CAUSE_LIMIT = 400,
};

// A tenant is root on its machines, so no machine of another project learns the source. Free machines come first.
static MachineList machines_for(Context *ctx, const Volume *volume) {
    int64_t total;
    MachineList all = machine_list(ctx, (MachineFilter){.site = volume->site}, &(Listing){0}, &total);
    TextList projects = volume_projects(ctx, volume);
    MachineList fit = {0};
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].state == MACHINE_FREE)
            *LIST_PUSH(ctx->arena, &fit) = all.items[i];
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].state == MACHINE_IN_USE && text_list_has(projects, all.items[i].project))
            *LIST_PUSH(ctx->arena, &fit) = all.items[i];
    return fit;
}

static Script script_for(Arena *arena, const Volume *volume) {
    Script script = {.path = "volume-check.sh", .seconds = CHECK_SECONDS, .files = {.arena = arena}};
    bundle_add_value(&script.files, "source", "%s", volume->source.source);
    if (volume->source.type)
        bundle_add_value(&script.files, "mount_type", "%s", volume->source.type);
    if (volume->source.options)
        bundle_add_value(&script.files, "options", "%s", volume->source.options);
    bundle_add_flag(&script.files, "read_only", volume_is_read_only(volume));
    return script;
}

static const char *cause_of(Arena *arena, const ScriptCall *call) {
    if (call->outcome == SCRIPT_TIMED_OUT)
        return text_format(arena, "It did not answer in %d seconds", CHECK_SECONDS);
    TextList lines = text_split(arena, text_trim(arena, call->output.data), '\n');
    Bytes last = bytes_of(lines.count ? lines.items[lines.count - 1] : "The check failed without a word");
    last.size = last.size < CAUSE_LIMIT ? last.size : CAUSE_LIMIT;
    return unicode_scrub(arena, last);
}

static int64_t reported_bytes(Arena *arena, const ScriptCall *call, const char *name) {
    int64_t bytes;
    return text_to_int(script_reported(arena, call, name), 0, INT64_MAX, &bytes) ? bytes : 0;
}

static const char *reported_root_rights(Arena *arena, const ScriptCall *call) {
    const char *rights = script_reported(arena, call, "root");
    return rights && text_list_has(text_words(arena, "root squashed shut-out"), rights) ? rights : NULL;
}

// False where the machine could not be asked, which says nothing about the volume.
static bool inspect_on(Context *ctx, const Volume *volume, const Machine *machine, VolumeHealth *health) {
    Node node = machine_as_node(machine);
    ScriptCalls calls = script_calls(ctx->arena, (NodeList){&node, 1, 1});
    Script script = script_for(ctx->arena, volume);
    const ScriptCall *call = calls.items;
    if (!script_run(ctx, &script, calls, NULL, NULL) ||
        (call->outcome != SCRIPT_SUCCEEDED && call->outcome != SCRIPT_FAILED && call->outcome != SCRIPT_TIMED_OUT))
        return false;
    bool healthy = call->outcome == SCRIPT_SUCCEEDED;
    *health = (VolumeHealth){
        .state = healthy ? VOLUME_HEALTHY : VOLUME_UNHEALTHY,
        .cause = healthy ? NULL : cause_of(ctx->arena, call),
        .root_rights = reported_root_rights(ctx->arena, call),
        .checked_at = clock_now(),
        .machine = machine->name,
        .size_bytes = reported_bytes(ctx->arena, call, "size"),
        .used_bytes = reported_bytes(ctx->arena, call, "used"),
    };
    return true;
}

VolumeHealth pool_inspect_volume(Context *ctx, const Volume *volume) {
    MachineList machines = machines_for(ctx, volume);
    VolumeHealth health;
    for (size_t i = 0; i < machines.count && i < MACHINES_TRIED; i++)
        if (inspect_on(ctx, volume, &machines.items[i], &health))
            return health;
    return (VolumeHealth){
        .state = VOLUME_UNCHECKED,
        .cause = machines.count ? "The machines that could try it do not answer"
                                : "No machine can try it: its site has none that is free, or that serves its projects",
        .checked_at = clock_now(),
    };
}
