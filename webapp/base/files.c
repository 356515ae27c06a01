#include "base/files.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_read(Context *ctx, const char *path, size_t limit, Bytes *content) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return fail_errno(ctx, "Cannot open %s", path);
    Buffer buffer = {.arena = ctx->arena};
    char chunk[16384];
    ssize_t size = 0;
    while (buffer.size <= limit && (size = TEMP_FAILURE_RETRY(read(file, chunk, sizeof chunk))) > 0)
        buffer_add_bytes(&buffer, chunk, (size_t)size);
    if (size < 0)
        fail_errno(ctx, "Cannot read %s", path);
    close(file);
    if (buffer.size > limit)
        return fail(ctx, ERROR_TOO_LARGE, "%s is larger than the limit of %zu bytes", path, limit);
    *content = buffer_bytes(&buffer);
    return size == 0;
}

bool descriptor_write_all(int descriptor, Bytes bytes) {
    while (bytes.size) {
        ssize_t written = TEMP_FAILURE_RETRY(write(descriptor, bytes.data, bytes.size));
        if (written < 0)
            return false;
        bytes = (Bytes){bytes.data + written, bytes.size - (size_t)written};
    }
    return true;
}

// Without this a power cut may undo a rename, although the database already relies on the new file.
static bool sync_folder_of(Arena *arena, const char *path) {
    int folder = open(dirname(text_copy(arena, path)), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return false;
    bool done = fsync(folder) == 0;
    close(folder);
    return done;
}

// Writes and syncs a draft beside the file, and only then gives it the file's name, so that no reader and no crash
// finds a part. `link` refuses a name that is taken, which lets the first of two racing writers win.
static bool write_through_draft(Context *ctx, const char *path, Bytes content, mode_t mode, bool replace) {
    char *draft = text_format(ctx->arena, "%s.XXXXXX", path);
    int file = mkostemp(draft, O_CLOEXEC);
    if (file < 0)
        return fail_errno(ctx, "Cannot write %s", path);
    bool done = fchmod(file, mode) == 0 && descriptor_write_all(file, content) && fsync(file) == 0 &&
                (replace ? rename(draft, path) == 0 : link(draft, path) == 0 || errno == EEXIST) &&
                sync_folder_of(ctx->arena, path);
    if (!done)
        fail_errno(ctx, "Cannot write %s", path);
    close(file);
    unlink(draft);
    return done;
}

bool file_write(Context *ctx, const char *path, Bytes content, mode_t mode) {
    return write_through_draft(ctx, path, content, mode, true);
}

bool file_write_once(Context *ctx, const char *path, Bytes content, mode_t mode) {
    return write_through_draft(ctx, path, content, mode, false);
}

bool folder_make(Context *ctx, const char *path, mode_t mode) {
    return g_mkdir_with_parents(path, (int)mode) == 0 || fail_errno(ctx, "Cannot make the folder %s", path);
}

bool folder_list(Context *ctx, const char *path, TextList *names) {
    struct dirent **entries;
    int count = scandir(path, &entries, NULL, alphasort);
    if (count < 0)
        return fail_errno(ctx, "Cannot list %s", path);
    *names = (TextList){0};
    for (int i = 0; i < count; i++) {
        if (entries[i]->d_name[0] != '.')
            text_list_add(ctx->arena, names, text_copy(ctx->arena, entries[i]->d_name));
        free(entries[i]);
    }
    free(entries);
    return true;
}
