#include "providers/local/packages.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/settings.h"
#include "model/clusters/further_packages.h"
#include "providers/local/image_step.h"
#include "remote/step_script.h"

enum {
    FETCH_MS = 30 * MINUTE_MS,
    PIECE_BYTES = 32 * 1024 * 1024,
};

static const char FOLDER[] = "fetched-packages";
static const char CONSOLE[] = "";

static bool run_fetcher(Run *run, const Image *image, TextList packages, const char *mode) {
    Context *ctx = run->ctx;
    const char *folder = local_image_folder(ctx, image);
    if (!folder)
        return false;
    Process fetch = {.arguments = ARGUMENTS("bash", share_path(ctx, "templates/local/packages.sh"), mode,
                                            home_path(ctx, FOLDER), folder, image->release),
                     .input = bytes_of(text_join(ctx->arena, packages, "\n")),
                     .timeout_ms = FETCH_MS,
                     .merge_errors = true};
    process_run_all(ctx, &fetch, 1, 1, NULL);
    if (!step_log_output(ctx, run->place, CONSOLE, fetch.exit_code, fetch.output) || fetch.exit_code == 0)
        return !failed(ctx);
    if (fetch.timed_out)
        return fail(ctx, ERROR_EXTERNAL, "The packages were not fetched in %s", clock_duration(ctx->arena, FETCH_MS));
    const char *cause = step_script_cause(
        ctx->arena, &(ScriptCall){.outcome = SCRIPT_FAILED, .exit_code = fetch.exit_code, .output = fetch.output});
    return fail(ctx, ERROR_EXTERNAL, "%s", cause);
}

// Gives the archive, which has no name any more, or -1. All clusters take turns in one folder, so that however many
// fetches are cancelled, at most one is left behind.
static int fetch_archive(Run *run, const Image *image, TextList packages, const char *mode) {
    Context *ctx = run->ctx;
    const char *path = text_format(ctx->arena, "%s/packages.tar", home_path(ctx, FOLDER));
    int lock = open(text_format(ctx->arena, "%s.lock", home_path(ctx, FOLDER)), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    int archive = -1;
    if (lock < 0 || TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) != 0)
        fail_errno(ctx, "Cannot lock %s", home_path(ctx, FOLDER));
    else if (run_fetcher(run, image, packages, mode) && (archive = open(path, O_RDONLY | O_CLOEXEC)) < 0)
        fail_errno(ctx, "Cannot open %s", path);
    if (archive >= 0)
        unlink(path);
    if (lock >= 0)
        close(lock);
    return archive;
}

bool local_supply_packages(Run *run, NodeList nodes, TextList packages, Script *script) {
    Context *ctx = run->ctx;
    int archive = fetch_archive(run, run->blueprint->image, packages, "fetch");
    if (archive < 0)
        return false;
    char *piece = arena_alloc(ctx->arena, PIECE_BYTES, 1);
    TextList names = {0};
    ssize_t size = 0;
    while (!failed(ctx) && (size = TEMP_FAILURE_RETRY(read(archive, piece, PIECE_BYTES))) > 0) {
        text_list_format(ctx->arena, &names, "further.%zu", names.count);
        step_script_send_package(run, names.items[names.count - 1], (Bytes){piece, (size_t)size}, nodes);
    }
    if (size < 0)
        fail_errno(ctx, "Cannot read the fetched packages");
    close(archive);
    bundle_add_lines(&script->files, "pieces", names);
    return !failed(ctx);
}

bool local_prepare_image(Run *run, const Image *image) {
    if (!local_provide_image(run, image))
        return false;
    TextList packages = further_packages(run->ctx, run->blueprint->cluster->id);
    if (!packages.count || image->id == run->blueprint->image->id)
        return !failed(run->ctx);
    int nothing = fetch_archive(run, image, packages, "check");
    if (nothing >= 0)
        return close(nothing) == 0;
    run->advice = "No node was changed. Correct the list under Install Packages, or choose another image.";
    return false;
}
