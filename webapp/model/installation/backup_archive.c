#include "model/installation/backup_archive.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/settings.h"

#define CONTENT ARCHIVE_MANIFEST, ARCHIVE_KEY, ARCHIVE_SETTINGS, ARCHIVE_DUMP
#define SUMS "SHA256SUMS"
#define WHOLE "whole.tar"

enum {
    CHUNK = 64 * 1024
};

const char *archive_member(Context *ctx, const Archive *archive, const char *name) {
    return text_format(ctx->arena, "%s/%s", archive->folder, name);
}

static void empty_folder(Context *ctx, const Archive *archive) {
    TextList names = {0};
    folder_list(ctx, archive->folder, &names);
    FOR_EACH_TEXT (name, names)
        unlink(archive_member(ctx, archive, name));
}

bool archive_open(Context *ctx, Archive *archive) {
    *archive = (Archive){.folder = home_path(ctx, "backup-work"), .lock = -1};
    if (!folder_make(ctx, archive->folder, 0700))
        return false;
    int lock = open(archive->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock < 0)
        return fail_errno(ctx, "Cannot open %s", archive->folder);
    if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        return fail(ctx, ERROR_CONFLICT, "Another backup or restore is under way in %s", ctx->settings->home);
    }
    archive->lock = lock;
    empty_folder(ctx, archive); // of what an interrupted one left
    return !failed(ctx);
}

void archive_close(Context *ctx, Archive *archive) {
    if (archive->lock < 0)
        return;
    empty_folder(ctx, archive);
    close(archive->lock);
    archive->lock = -1;
}

// Closes both. Sets errno when it returns false.
static bool copy_and_close(int from, int to, bool to_disk) {
    char chunk[CHUNK];
    ssize_t size = from < 0 || to < 0 ? -1 : 1;
    while (size > 0) {
        size = TEMP_FAILURE_RETRY(read(from, chunk, sizeof chunk));
        if (size > 0 && !descriptor_write_all(to, (Bytes){chunk, (size_t)size}))
            size = -1;
    }
    bool copied = size == 0 && (!to_disk || fsync(to) == 0);
    if (from >= 0)
        close(from);
    return to >= 0 && close(to) == 0 && copied;
}

#define IN_FOLDER(archive, ...)                                                                                        \
    ((Process){.arguments = ARGUMENTS("env", "--chdir", (archive)->folder, __VA_ARGS__), .timeout_ms = DAY_MS})

static bool deliver(Context *ctx, const char *whole, const char *path) {
    int source = open(whole, O_RDONLY | O_CLOEXEC);
    if (text_equal(path, "-"))
        return copy_and_close(source, dup(STDOUT_FILENO), false) || fail_errno(ctx, "Cannot write the backup");
    char *draft = text_format(ctx->arena, "%s.partial-XXXXXX", path);
    if (copy_and_close(source, mkostemp(draft, O_CLOEXEC), true) && rename(draft, path) == 0)
        return true;
    fail_errno(ctx, "Cannot write %s", path);
    unlink(draft);
    return false;
}

bool archive_pack(Context *ctx, const Archive *archive, const char *path) {
    Process sums = IN_FOLDER(archive, "sha256sum", CONTENT);
    Process tar =
        IN_FOLDER(archive, "tar", "--create", "--file", WHOLE, "--owner=0", "--group=0", "--mode=600", SUMS, CONTENT);
    return process_run(ctx, &sums) && file_write(ctx, archive_member(ctx, archive, SUMS), sums.output, 0600) &&
           process_run(ctx, &tar) && deliver(ctx, archive_member(ctx, archive, WHOLE), path);
}

static bool run_or_refuse(Context *ctx, Process *process, const char *refusal) {
    if (process_run(ctx, process))
        return true;
    error_take(ctx);
    TextList complaints = text_split(ctx->arena, text_or(process->output.data, process->errors.data), '\n');
    return fail(ctx, ERROR_INVALID, "%s (%s). Nothing was changed.", refusal,
                complaints.count ? complaints.items[0] : "no cause is known");
}

bool archive_unpack_manifest(Context *ctx, const Archive *archive, const char *path) {
    int source = text_equal(path, "-") ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return fail_errno(ctx, "Cannot open %s", path);
    if (!copy_and_close(source, open(archive_member(ctx, archive, WHOLE), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), false))
        return fail_errno(ctx, "Cannot copy %s to %s", path, archive->folder);
    return run_or_refuse(ctx,
                         &IN_FOLDER(archive, "tar", "--extract", "--no-same-owner", "--file", WHOLE, ARCHIVE_MANIFEST),
                         "This is no backup of Drover, or it is damaged");
}

bool archive_unpack_rest(Context *ctx, const Archive *archive) {
    return run_or_refuse(ctx,
                         &IN_FOLDER(archive, "tar", "--extract", "--no-same-owner", "--file", WHOLE, SUMS, CONTENT),
                         "The backup is damaged") &&
           run_or_refuse(ctx, &IN_FOLDER(archive, "sha256sum", "--check", "--strict", "--quiet", SUMS),
                         "The backup is damaged");
}
