#include "providers/local/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/secret.h"
#include "providers/local/ids.h"

enum {
    KEY_LIMIT = 4096,
    // The collector's look at a volume makes it busy for a moment.
    UNMOUNT_TRIES = 10,
    UNMOUNT_PAUSE_MS = 100,
};

static const char PUBLIC_KEY[] = "host_key.pub";

typedef struct {
    int tree; // a mount that is attached nowhere yet
    const char *target;
} Attachment;

typedef LIST_OF(Attachment) Attachments;

static bool sync_file(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool synced = file >= 0 && fsync(file) == 0;
    if (file >= 0)
        close(file);
    return synced;
}

// Makes the key only before the first boot, while nothing in the state folder is of the node's making. The public half
// is kept outside the node's reach, so the node cannot change the key that the console pins.
static bool make_host_key(Context *ctx, const char *folder) {
    const char *kept = text_format(ctx->arena, "%s/%s", folder, PUBLIC_KEY);
    const char *key = text_format(ctx->arena, "%s/state/ssh_host_ed25519_key", folder);
    if (file_exists(kept))
        return true;
    unlink(key);
    Process keygen = {.arguments = ARGUMENTS("ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key)};
    const char *made = text_format(ctx->arena, "%s.pub", key);
    // ssh-keygen does not sync, and an empty key after a power cut would shut the console out for good.
    return process_run(ctx, &keygen) && ((sync_file(key) && sync_file(made) && rename(made, kept) == 0) ||
                                         fail_errno(ctx, "Cannot keep the node's host key"));
}

const char *disk_host_key(Context *ctx, Id cluster_id, const char *node) {
    const char *path = text_format(ctx->arena, "%s/%s", record_node_path(ctx->arena, cluster_id, node), PUBLIC_KEY);
    Bytes key;
    return file_read(ctx, path, KEY_LIMIT, &key) ? text_trim(ctx->arena, key.data) : NULL;
}

bool disk_clear(Context *ctx, Id cluster_id, const char *node) {
    static const char *const KEPT[] = {"root", "home"};
    const char *disk = text_format(ctx->arena, "%s/disk", record_node_path(ctx->arena, cluster_id, node));
    TextList names = {0};
    TextList paths = {0};
    if (file_exists(disk) && !folder_list(ctx, disk, &names))
        return false;
    FOR_EACH_TEXT (name, names)
        if (text_index(name, KEPT, COUNT_OF(KEPT)) < 0)
            text_list_format(ctx->arena, &paths, "%s/%s", disk, name);
    return ids_remove(ctx, paths);
}

// The node's folder stays, since that is what says that it has not been released.
bool disk_destroy(Context *ctx, Id cluster_id, const char *node) {
    const char *folder = record_node_path(ctx->arena, cluster_id, node);
    TextList names = {0};
    TextList paths = {0};
    if (file_exists(folder) && !folder_list(ctx, folder, &names))
        return false;
    FOR_EACH_TEXT (name, names)
        text_list_format(ctx->arena, &paths, "%s/%s", folder, name);
    return ids_remove(ctx, paths);
}

static bool give_host_key(Context *ctx, const char *folder, const LocalNode *wanted) {
    const char *state = text_format(ctx->arena, "%s/state", folder);
    const char *key = text_format(ctx->arena, "%s/ssh_host_ed25519_key", state);
    Bytes secret;
    if (!base64_decode(ctx->arena, wanted->private_host_key, &secret))
        return fail(ctx, ERROR_MALFORMED, "The node's host key is not base64");
    return folder_make(ctx, state, 0755) && file_write(ctx, key, secret, 0600) &&
           ((chown(state, 0, 0) == 0 && chown(key, 0, 0) == 0) || fail_errno(ctx, "Cannot hand over the host key")) &&
           file_write(ctx, text_format(ctx->arena, "%s/%s", folder, PUBLIC_KEY), bytes_of(wanted->host_key), 0644);
}

bool disk_renew(Context *ctx, Id cluster_id, const LocalNode *wanted) {
    const char *folder = record_node_path(ctx->arena, cluster_id, wanted->name);
    const char *shelf = record_path(ctx->arena, cluster_id, "held");
    const char *held = text_format(ctx->arena, "%s/%s-%" PRId64, shelf, wanted->name, wanted->renewed_at / SECOND_MS);
    if (!folder_make(ctx, shelf, 0700) || !folder_make(ctx, folder, 0700))
        return false;
    if (!file_exists(held) && rename(folder, held) != 0)
        return fail_errno(ctx, "Cannot keep the disks of %s", wanted->name);
    return disk_destroy(ctx, cluster_id, wanted->name) && folder_make(ctx, folder, 0700) &&
           (!wanted->private_host_key || give_host_key(ctx, folder, wanted));
}

// Clones a folder into a mount that is attached nowhere yet. The descriptor still works after a chroot into the node's
// disk, where the folder's path is out of sight.
static bool prepare(Context *ctx, Attachments *attachments, const char *source, const char *target, bool read_only) {
    if (!folder_make(ctx, source, 0755))
        return false;
    struct mount_attr attributes = {.attr_set = read_only ? MOUNT_ATTR_RDONLY : 0, .propagation = MS_PRIVATE};
    int tree = open_tree(AT_FDCWD, source, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);
    *LIST_PUSH(ctx->arena, attachments) = (Attachment){tree, target};
    return (tree >= 0 && mount_setattr(tree, "", AT_EMPTY_PATH, &attributes, sizeof attributes) == 0) ||
           fail_errno(ctx, "Cannot open %s", source);
}

static bool prepare_volume(Context *ctx, Attachments *attachments, const LocalVolume *volume) {
    const char *source = text_format(ctx->arena, "volumes/%" PRId64, volume->id);
    return prepare(ctx, attachments, source, volume->mount_path, volume->read_only);
}

static bool attach(Context *ctx, const Attachment *attachment) {
    return (folder_make(ctx, attachment->target, 0755) &&
            move_mount(attachment->tree, "", AT_FDCWD, attachment->target,
                       MOVE_MOUNT_F_EMPTY_PATH | MOVE_MOUNT_T_SYMLINKS) == 0 &&
            close(attachment->tree) == 0) ||
           fail_errno(ctx, "Cannot mount %s", attachment->target);
}

static bool mount_overlay(Context *ctx, const char *folder, int image) {
    if (chdir(folder) != 0)
        return fail_errno(ctx, "Cannot enter %s", folder);
    // The image is named by its descriptor, since a comma or colon in the cache's path would end the option.
    const char *options =
        text_format(ctx->arena, "userxattr,lowerdir=/proc/self/fd/%d,upperdir=disk,workdir=work", image);
    return folder_make(ctx, "disk", 0755) && folder_make(ctx, "work", 0755) && folder_make(ctx, "root", 0755) &&
           ((mount("overlay", "root", "overlay", 0, options) == 0 && mount(NULL, "root", NULL, MS_SHARED, NULL) == 0 &&
             chdir("root") == 0) ||
            fail_errno(ctx, "Cannot mount the node's disk (the state folder must be on a local file system such as "
                            "ext4, XFS or Btrfs)"));
}

// The node's root may have put links on the way to a target. Under chroot they cannot lead to the host's files.
static bool attach_all(Context *ctx, Attachments attachments) {
    int host_root = open("/", O_PATH | O_CLOEXEC);
    int node_root = open(".", O_PATH | O_CLOEXEC);
    if (host_root < 0 || node_root < 0 || chroot(".") != 0)
        return fail_errno(ctx, "Cannot enter the node's disk");
    FOR_EACH (attachment, attachments)
        if (!attach(ctx, attachment))
            return false;
    return (fchdir(host_root) == 0 && chroot(".") == 0 && fchdir(node_root) == 0 && close(host_root) == 0 &&
            close(node_root) == 0) ||
           fail_errno(ctx, "Cannot leave the node's disk");
}

bool disk_mount(Context *ctx, const LocalCluster *cluster, const LocalNode *node, int image) {
    const char *folder = record_node_path(ctx->arena, cluster->id, node->name);
    Attachments attachments = {0};
    if (!prepare(ctx, &attachments, text_format(ctx->arena, "%s/state", folder), "/var/lib/drover", false))
        return false;
    for (size_t i = 0; i < cluster->volumes.count; i++)
        if (!prepare_volume(ctx, &attachments, &cluster->volumes.items[i]))
            return false;
    return make_host_key(ctx, folder) && mount_overlay(ctx, folder, image) && attach_all(ctx, attachments);
}

static bool enter_root(Context *ctx, const char *folder) {
    return (chdir(folder) == 0 && chroot("root") == 0 && chdir("/") == 0) ||
           fail_errno(ctx, "Cannot enter the node's disk");
}

static bool is_mounted(const char *path) {
    struct statx status;
    return statx(AT_FDCWD, path, 0, 0, &status) == 0 && (status.stx_attributes & STATX_ATTR_MOUNT_ROOT);
}

bool disk_attach(Context *ctx, const char *folder, const LocalVolume *volume) {
    Attachments attachments = {0};
    return prepare_volume(ctx, &attachments, volume) && enter_root(ctx, folder) &&
           (is_mounted(volume->mount_path) || attach(ctx, attachments.items));
}

bool disk_detach(Context *ctx, const char *folder, const LocalVolume *volume) {
    if (!enter_root(ctx, folder))
        return false;
    for (int tries = 1; is_mounted(volume->mount_path) && umount2(volume->mount_path, 0) != 0; tries++) {
        if (errno != EBUSY || tries == UNMOUNT_TRIES)
            return fail_errno(ctx, "Cannot unmount %s", volume->mount_path);
        clock_sleep(UNMOUNT_PAUSE_MS);
    }
    return true;
}
