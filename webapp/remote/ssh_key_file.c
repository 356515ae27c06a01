#include "remote/ssh_key_file.h"

#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/settings.h"
#include "model/machines/console_key.h"

#define KEY_FILE "ssh/console_key"
#define OLD_KEY_FILE "ssh/old_console_key"
#define HISTORY_FILE "ssh/key_history" // the public keys that rotations here have gone through, oldest first

enum {
    KEY_FILE_LIMIT = 16 * 1024,
    HISTORY_LIMIT = 1024 * 1024,
};

static bool read_pair(Context *ctx, const char *path, SshPair *pair) {
    Process derive = {.arguments = ARGUMENTS("ssh-keygen", "-y", "-f", path)};
    if (!process_run(ctx, &derive))
        return false;
    pair->public_key = text_trim(ctx->arena, derive.output.data);
    return file_read(ctx, path, KEY_FILE_LIMIT, &pair->private_key);
}

bool ssh_pair_make(Context *ctx, const char *type, const char *bits, const char *comment, SshPair *pair) {
    const char *draft = text_format(ctx->arena, "%s.%d", home_path(ctx, KEY_FILE), getpid());
    bool made = process_run(ctx, &(Process){.arguments = ARGUMENTS("ssh-keygen", "-q", "-t", type, "-b", bits, "-N", "",
                                                                   "-C", comment, "-f", draft)}) &&
                read_pair(ctx, draft, pair);
    unlink(draft);
    unlink(text_format(ctx->arena, "%s.pub", draft));
    return made;
}

static bool make_pair(Context *ctx, SshPair *pair) {
    return ssh_pair_make(ctx, "ed25519", "256", "drover-console", pair);
}

// A new key is kept only if there is still none. So two processes that race here end up with the same pair.
static bool store_first_pair(Context *ctx, const char *path) {
    SshPair pair;
    return (file_exists(path) || (make_pair(ctx, &pair) && file_write_once(ctx, path, pair.private_key, 0600))) &&
           read_pair(ctx, path, &pair) && console_key_store(ctx, pair.public_key, pair.private_key);
}

// Empty where there is no such file, which another process may be removing.
static const char *content_of(Context *ctx, const char *name, size_t limit) {
    Context quiet = {.arena = ctx->arena};
    Bytes content;
    return file_read(&quiet, home_path(ctx, name), limit, &content) ? content.data : "";
}

// Machines no longer accept the key of a backup from before a rotation, but this home may still have its successor.
static bool keep_successor(Context *ctx, const char *stored) {
    Context quiet = {.arena = ctx->arena};
    TextList history = text_split(ctx->arena, content_of(ctx, HISTORY_FILE, HISTORY_LIMIT), '\n');
    int place = text_index(stored, history.items, history.count);
    SshPair own;
    if (place < 0 || !read_pair(&quiet, home_path(ctx, KEY_FILE), &own) ||
        text_index(own.public_key, history.items, history.count) <= place)
        return true;
    return console_key_replace(ctx, stored, own.public_key, own.private_key);
}

static bool is_written(Context *ctx, const char *name, Bytes key) {
    return text_equal(key.data, content_of(ctx, name, KEY_FILE_LIMIT));
}

static bool write_key(Context *ctx, const char *name, Bytes key) {
    if (!key.size)
        unlink(home_path(ctx, name));
    return !key.size || is_written(ctx, name, key) || file_write(ctx, home_path(ctx, name), key, 0600);
}

const char *ssh_console_key(Context *ctx) {
    ConsoleKey key;
    if (!folder_make(ctx, home_path(ctx, "ssh"), 0700) ||
        (!console_key_public(ctx) && !store_first_pair(ctx, home_path(ctx, KEY_FILE))) || !console_key_read(ctx, &key))
        return NULL;
    if (!is_written(ctx, KEY_FILE, key.private_key) &&
        !(keep_successor(ctx, key.public_key) && console_key_read(ctx, &key)))
        return NULL;
    // The old one first, or for a moment ssh would have only a key that no machine knows yet.
    return write_key(ctx, OLD_KEY_FILE, key.old_private_key) && write_key(ctx, KEY_FILE, key.private_key)
               ? key.public_key
               : NULL;
}

const char *ssh_key_file(Context *ctx) {
    return !ctx->db || ssh_console_key(ctx) ? home_path(ctx, KEY_FILE) : NULL;
}

const char *ssh_old_key_file(Context *ctx) {
    const char *path = home_path(ctx, OLD_KEY_FILE);
    return file_exists(path) ? path : NULL;
}

bool ssh_key_replace(Context *ctx) {
    const char *present = ssh_console_key(ctx);
    SshPair next;
    if (!present || !make_pair(ctx, &next))
        return false;
    const char *history =
        text_format(ctx->arena, "%s%s\n%s\n", content_of(ctx, HISTORY_FILE, HISTORY_LIMIT), present, next.public_key);
    return file_write(ctx, home_path(ctx, HISTORY_FILE), bytes_of(history), 0600) &&
           console_key_replace(ctx, present, next.public_key, next.private_key) && ssh_console_key(ctx);
}
