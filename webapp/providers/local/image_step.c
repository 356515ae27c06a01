#include "providers/local/image_step.h"

#include <string.h>

#include "base/files.h"
#include "base/settings.h"
#include "model/billing/billing.h"
#include "providers/local/image.h"
#include "providers/local/local.h"

enum {
    CAUSE_LIMIT = 300,
    PACKAGE_RECORD_LIMIT = 64 * 1024 * 1024,
};

// The step's output is the console's own, and no node's.
static const char CONSOLE[] = "";

const char *local_image_folder(Context *ctx, const Image *image) {
    return image_folder(ctx, &(LocalImage){image->name, image->release, image->packages});
}

static void show_progress(Context *ctx, void *tag, Bytes so_far) {
    step_log_progress(ctx, ((const Run *)tag)->place, CONSOLE, so_far);
}

// apt and mmdebstrap mark their errors, and the first is the cause of the others.
static const char *cause_of(Arena *arena, const Process *build) {
    if (build->timed_out)
        return text_format(arena, "it did not finish in %s", clock_duration(arena, build->elapsed_ms));
    TextList lines = text_split(arena, text_trim(arena, step_log_printable(arena, build->output, SIZE_MAX)), '\n');
    FOR_EACH_TEXT (line, lines)
        if (text_starts_with(line, "E: "))
            return line + strlen("E: ");
    return lines.count ? lines.items[lines.count - 1] : "it printed nothing";
}

static bool fail_build(Run *run, const Image *image, const Process *build) {
    Context *ctx = run->ctx;
    const char *prefix =
        ctx->settings->installed ? "sudo" : text_format(ctx->arena, "DROVER_HOME=%s", ctx->settings->home);
    run->advice = text_format(ctx->arena,
                              "Choose another version, or have an operator mend this one. `%s %s image build %s` tries "
                              "it again on the console's host.",
                              prefix, ctx->settings->installed ? "drover" : ctx->settings->program, image->name);
    Bytes cause = bytes_of(cause_of(ctx->arena, build));
    return fail(ctx, ERROR_EXTERNAL, "The image %s could not be built: %s", image->name,
                step_log_printable(ctx->arena, cause, CAUSE_LIMIT));
}

static bool build_image(Run *run, const Image *image) {
    Context *ctx = run->ctx;
    Process build = {.arguments = ARGUMENTS(ctx->settings->program, "local", "build", image->name, image->release,
                                            text_join(ctx->arena, image->packages, " ")),
                     .merge_errors = true,
                     .printed = show_progress,
                     .tag = run};
    const char *note =
        text_format(ctx->arena, "Building the image %s. This happens once, and takes minutes", image->name);
    if (!step_log_note(ctx, run->place, note) || !local_prepare_process(ctx, &build))
        return false;
    process_run_all(ctx, &build, 1, 1, NULL);
    if (!step_log_output(ctx, run->place, CONSOLE, build.exit_code, build.output) ||
        !step_log_note(ctx, run->place, NULL))
        return false;
    return build.exit_code == 0 ? billing_postpone(ctx, run->blueprint->cluster, clock_now())
                                : fail_build(run, image, &build);
}

// From dpkg's record in the image, so that Update Image knows it before any node boots from that.
static bool note_slurm(Context *ctx, const Image *image, const char *folder) {
    static const char VERSION[] = "\nVersion: ";
    Bytes record;
    if (!file_read(ctx, text_format(ctx->arena, "%s/var/lib/dpkg/status", folder), PACKAGE_RECORD_LIMIT, &record))
        return false;
    const char *package = strstr(record.data, "\nPackage: slurmctld\n");
    const char *version = package ? strstr(package, VERSION) : NULL;
    if (!version)
        return true;
    version += strlen(VERSION);
    return image_note_slurm(ctx, image->id, "local", text_slice(ctx->arena, version, strspn(version, "0123456789.")));
}

bool local_provide_image(Run *run, const Image *image) {
    const char *folder = local_image_folder(run->ctx, image);
    return folder && (file_exists(folder) || build_image(run, image)) && note_slurm(run->ctx, image, folder);
}
