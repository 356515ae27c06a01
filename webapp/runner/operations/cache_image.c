// Caches a container image. The login node does the work by itself; each step only looks how far it is, and gives up
// the cluster's turn between looks.
#include <glib.h>
#include <inttypes.h>

#include "model/containers/container_image.h"
#include "model/kit/pattern.h"
#include "remote/step_script.h"

enum {
    LOOK_SECONDS = 120,
    LOOK_AGAIN_MS = 2 * SECOND_MS
};

static const Pattern DIGEST = {"^sha256:[0-9a-f]{64}$", 71, "another name, since the volume's copy is damaged"};

static const Mount *mount_of(const Run *run) {
    MountList mounts = run->blueprint->mounts;
    FOR_EACH (mount, mounts)
        if (text_equal(mount->volume.name, json_get_text(run->parameters, "volume")))
            return mount;
    return NULL;
}

// NULL on failure.
static const ScriptCall *call_importer(Run *run, bool stops) {
    Context *ctx = run->ctx;
    const Mount *mount = mount_of(run);
    if (!mount && !stops) {
        fail(ctx, ERROR_CONFLICT, "The cluster no longer has the volume %s", json_get_text(run->parameters, "volume"));
        return NULL;
    }
    Script script = step_script(run, "containers/import.sh", LOOK_SECONDS);
    bundle_add_shipped(ctx, &script.files, "importer.sh", "containers/importer.sh");
    bundle_add_value(&script.files, "name", "%s", json_get_text(run->parameters, "name"));
    bundle_add_value(&script.files, "source", "%s", json_get_text(run->parameters, "source"));
    bundle_add_value(&script.files, "volume", "%s", mount ? mount->path : "/nonexistent");
    bundle_add_value(&script.files, "draft", ".draft-%" PRId64, run->operation->id);
    bundle_add_flag(&script.files, "stops", stops);
    ScriptCalls calls = script_calls(ctx->arena, run->blueprint->login);
    return step_script_run(run, &script, calls) ? calls.items : NULL;
}

static bool is_in_phase(const Run *run, const ScriptCall *call, const char *phase) {
    return text_equal(script_reported(run->ctx->arena, call, "phase"), phase);
}

// The step's note is what the list of images shows of an import under way.
static bool look_again(Run *run, const ScriptCall *call) {
    const char *size = script_reported(run->ctx->arena, call, "written");
    bool is_size = size && g_regex_match_simple("^[0-9.]{1,8}[KMGT]?$", size, 0, 0);
    return step_log_note(run->ctx, run->place,
                         is_size ? text_format(run->ctx->arena, "%s written so far", size) : NULL) &&
           run_wait(run, LOOK_AGAIN_MS);
}

// A large image is not fetched twice onto one volume. Should the other import fail, this one starts.
static bool fetch(Run *run) {
    if (container_import_is_second(run->ctx, run->operation->id))
        return step_log_note(run->ctx, run->place, "Another cluster is caching it on this volume") &&
               run_wait(run, LOOK_AGAIN_MS);
    const ScriptCall *call = call_importer(run, false);
    return call &&
           (is_in_phase(run, call, "fetching") ? look_again(run, call) : step_log_note(run->ctx, run->place, NULL));
}

static bool unpack(Run *run) {
    Context *ctx = run->ctx;
    const ScriptCall *call = call_importer(run, false);
    if (!call)
        return false;
    if (!is_in_phase(run, call, "cached"))
        return look_again(run, call);
    step_log_note(ctx, run->place, NULL);
    ContainerImage image = {.name = json_get_text(run->parameters, "name"),
                            .source = json_get_text(run->parameters, "source"),
                            .digest = script_reported(ctx->arena, call, "digest")};
    if (!text_to_int(script_reported(ctx->arena, call, "bytes"), 0, INT64_MAX, &image.size_bytes))
        return fail(ctx, ERROR_EXTERNAL, "The volume's copy of this image is damaged. Choose another name");
    const Mount *mount = mount_of(run);
    return mount && pattern_check(ctx, "digest", "digest", &DIGEST, image.digest) &&
           container_image_record(ctx, mount->volume.id, &image);
}

static bool clear_away(Run *run) {
    return call_importer(run, true) != NULL;
}

static const Step STEPS[] = {
    {"fetch", "Fetch the image", fetch},
    {"unpack", "Unpack it onto the volume", unpack},
    {"tidy", "Clear away the import's files", clear_away},
};

const Kind KIND_CACHE_IMAGE = {
    .name = CONTAINER_IMPORT_KIND,
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .undo = {"undo", "Stop the import and remove its draft", clear_away},
    .advice = "Check the source, the volume's free space, and that the login node can reach the registry. Then retry.",
};
