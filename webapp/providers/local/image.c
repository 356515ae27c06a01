#include "providers/local/image.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/secret.h"
#include "base/settings.h"
#include "providers/local/check.h"
#include "providers/local/child.h"
#include "providers/local/ids.h"

enum {
    RECIPE_LIMIT = 64 * 1024
};

static const char RECIPE[] = "templates/local/image.sh";
// Apart from the recipe, since where the packages come from is no part of an image's name.
static const char HOST_APT[] = "templates/local/host-apt";

typedef struct {
    const LocalImage *image;
    const char *parent;
    const char *name;
    int archive[2]; // a pipe from mmdebstrap to tar
} Build;

static int compare_texts(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static const char *package_list(Arena *arena, const LocalImage *image) {
    TextList sorted = {0};
    FOR_EACH_TEXT (package, image->packages)
        text_list_add(arena, &sorted, package);
    if (sorted.count)
        qsort((void *)sorted.items, sorted.count, sizeof *sorted.items, compare_texts);
    return text_join(arena, sorted, ",");
}

const char *image_folder(Context *ctx, const LocalImage *image) {
    if (text_is_empty(image->release) || image->release[strspn(image->release, "abcdefghijklmnopqrstuvwxyz")]) {
        fail(ctx, ERROR_INVALID, "The image %s must name a Debian release, such as trixie", image->name);
        return NULL;
    }
    IdMap map;
    Bytes recipe;
    if (!ids_load(ctx, &map) || !file_read(ctx, share_path(ctx, RECIPE), RECIPE_LIMIT, &recipe))
        return NULL;
    const char *content = text_format(ctx->arena, "%s %" PRId64 " %" PRId64 " %s", package_list(ctx->arena, image),
                                      map.first_user, map.first_group, recipe.data);
    return text_format(ctx->arena, "%s/images/%s-%.16s", ctx->settings->cache, image->release,
                       secret_digest(ctx->arena, bytes_of(content)));
}

static bool bootstrap(Context *ctx, const void *argument) {
    const Build *build = argument;
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    signal(SIGPIPE, SIG_DFL);
    setenv("HOME", "/nonexistent", true); // dpkg would read the user's own settings
    const char *path = getenv("PATH");
    setenv("PATH", text_format(ctx->arena, "%s:%s", share_path(ctx, HOST_APT), path ? path : "/usr/bin:/bin"), true);
    if (dup2(build->archive[1], STDOUT_FILENO) < 0)
        return fail_errno(ctx, "Cannot start mmdebstrap");
    return child_exec(
        ctx, ARGUMENTS("sh", share_path(ctx, RECIPE), build->image->release, package_list(ctx->arena, build->image)));
}

// Runs tar as the nodes' root, so that the image's files belong to the ids that the nodes run as. It leaves out /dev,
// since a user namespace cannot make devices.
static bool unpack(Context *ctx, const void *argument) {
    const Build *build = argument;
    const char *draft = text_format(ctx->arena, "%s.draft", build->name);
    TextList leftovers = {0};
    text_list_add(ctx->arena, &leftovers, draft);
    close(build->archive[1]);
    if (dup2(build->archive[0], STDIN_FILENO) < 0 || chdir(build->parent) != 0)
        return fail_errno(ctx, "Cannot enter %s", build->parent);
    if (!ids_enter(ctx) || !ids_remove(ctx, leftovers) || !ids_become_root(ctx) || !folder_make(ctx, draft, 0755))
        return false;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return child_exec(ctx, ARGUMENTS("/bin/tar", "--extract", "--file=-", "--numeric-owner", "--anchored",
                                     "--exclude=./dev/*", "--directory", draft));
}

static bool make_draft(Context *ctx, Build *build) {
    if (pipe2(build->archive, O_CLOEXEC) != 0)
        return fail_errno(ctx, "Cannot make a pipe");
    Child writer = child_start(ctx, bootstrap, build);
    Child reader = child_start(ctx, unpack, build);
    close(build->archive[0]);
    close(build->archive[1]);
    bool written = child_await(ctx, writer);
    if (child_await(ctx, reader) && written)
        return true;
    const char *cause = error_take(ctx).message;
    return fail(ctx, ERROR_EXTERNAL,
                "Cannot build the image %s (%s). It needs mmdebstrap, a Debian mirror and 2 GB of disk.",
                build->image->name, cause);
}

// Builds into a draft, which is synced and only then renamed. The folder's existence is the only sign that an image is
// whole, so a build that is killed or loses power must never leave one.
static bool build_under_lock(Context *ctx, Build *build, const char *folder, int lock) {
    if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        fprintf(stderr, "Waiting for another process that builds the node image %s.\n", build->image->name);
        if (TEMP_FAILURE_RETRY(flock(lock, LOCK_EX)) != 0)
            return fail_errno(ctx, "Cannot lock %s", folder);
    }
    if (file_exists(folder))
        return true;
    fprintf(stderr, "Building the node image %s. This happens once, and takes a minute or two.\n", build->image->name);
    if (!make_draft(ctx, build))
        return false;
    if (syncfs(lock) != 0 || rename(text_format(ctx->arena, "%s.draft", folder), folder) != 0)
        return fail_errno(ctx, "Cannot finish %s", folder);
    fprintf(stderr, "The node image %s is ready in %s.\n", build->image->name, folder);
    return true;
}

bool local_build_image(Context *ctx, const LocalImage *image) {
    const char *folder = image_folder(ctx, image);
    if (!folder || file_exists(folder))
        return folder != NULL;
    const char *slash = strrchr(folder, '/');
    Build build = {image, text_slice(ctx->arena, folder, (size_t)(slash - folder)), slash + 1, {-1, -1}};
    if (!check_host(ctx) || !ids_make_private_folder(ctx, build.parent))
        return false;
    int lock = open(text_format(ctx->arena, "%s.lock", folder), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0)
        return fail_errno(ctx, "Cannot lock %s", folder);
    bool built = build_under_lock(ctx, &build, folder, lock);
    close(lock);
    return built;
}
