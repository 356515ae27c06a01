#include "remote/ssh_key_file.h"

#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/settings.h"
#include "model/machines/console_key.h"

#define KEY_FILE "ssh/console_key"

enum {
    KEY_FILE_LIMIT = 16 * 1024
};

// Makes the key under a draft name, and keeps it only if there is still none. So two processes that race here end up
// with the same pair.
static bool make_private_key(Context *ctx, const char *path) {
    const char *draft = text_format(ctx->arena, "%s.%d", path, getpid());
    Bytes key;
    bool made = process_run(ctx, &(Process){.arguments = ARGUMENTS("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C",
                                                                   "drover-console", "-f", draft)}) &&
                file_read(ctx, draft, KEY_FILE_LIMIT, &key) && file_write_once(ctx, path, key, 0600);
    unlink(draft);
    unlink(text_format(ctx->arena, "%s.pub", draft));
    return made;
}

static bool store_pair(Context *ctx, const char *path) {
    Process derive = {.arguments = ARGUMENTS("ssh-keygen", "-y", "-f", path)};
    Bytes key;
    return (file_exists(path) || make_private_key(ctx, path)) && process_run(ctx, &derive) &&
           file_read(ctx, path, KEY_FILE_LIMIT, &key) &&
           console_key_store(ctx, text_trim(ctx->arena, derive.output.data), key);
}

const char *ssh_console_key(Context *ctx) {
    const char *path = home_path(ctx, KEY_FILE);
    Bytes stored;
    Bytes written = {0};
    if (!folder_make(ctx, home_path(ctx, "ssh"), 0700) || (!console_key_public(ctx) && !store_pair(ctx, path)) ||
        !console_key_private(ctx, &stored) || (file_exists(path) && !file_read(ctx, path, KEY_FILE_LIMIT, &written)))
        return NULL;
    return text_equal(stored.data, written.data) || file_write(ctx, path, stored, 0600) ? console_key_public(ctx)
                                                                                        : NULL;
}

const char *ssh_key_file(Context *ctx) {
    const char *path = home_path(ctx, KEY_FILE);
    return file_exists(path) || ssh_console_key(ctx) ? path : NULL;
}
