#include "providers/local/init.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "base/settings.h"
#include "providers/local/check.h"

enum {
    FILE_LIMIT = 64 * 1024,
    INERT = MOUNT_ATTR_NOSUID | MOUNT_ATTR_NODEV | MOUNT_ATTR_NOEXEC,
};

// In order. Without a type, the target is one of the host's devices: a user namespace cannot make its own.
typedef struct {
    const char *target;
    const char *type;
    const char *options;
    unsigned attributes;
} Mount;

static const Mount MOUNTS[] = {
    {"/proc", "proc", NULL, INERT},
    {"/sys", "sysfs", NULL, INERT | MOUNT_ATTR_RDONLY},
    {"/sys/fs/cgroup", "tmpfs", "mode=755", INERT},
    {"/run", "tmpfs", "mode=755", MOUNT_ATTR_NOSUID},
    {"/dev", "tmpfs", "mode=755", MOUNT_ATTR_NOSUID},
    {"/dev/shm", "tmpfs", "mode=1777", MOUNT_ATTR_NOSUID},
    {"/dev/pts", "devpts", "ptmxmode=666,mode=620,gid=5", MOUNT_ATTR_NOSUID},
    {.target = "/dev/null"},
    {.target = "/dev/zero"},
    {.target = "/dev/full"},
    {.target = "/dev/random"},
    {.target = "/dev/urandom"},
    {.target = "/dev/tty"},
};

static const struct {
    const char *path;
    const char *target;
} LINKS[] = {
    {"/dev/ptmx", "pts/ptmx"}, {"/dev/fd", "/proc/self/fd"}, {"/dev/stdin", "fd/0"},
    {"/dev/stdout", "fd/1"},   {"/dev/stderr", "fd/2"},
};

// The first is the script that the process goes on with.
static const struct {
    const char *source; // in templates/local
    const char *folder;
    const char *name;
    mode_t mode;
} FILES[] = {
    {"init.sh", "/run/local", "init", 0755},
    {"sshd.conf", "/run/local", "sshd.conf", 0644},
    {"sshd.sh", "/run/service/sshd", "run", 0755},
    {"boot.sh", "/run/service/boot", "run", 0755},
    {"gpu/nvidia-smi.sh", "/run/local/gpu/bin", "nvidia-smi", 0755},
    {"gpu/check-tools.sh", "/run/local/gpu/bin", "dcgmi", 0755},
    {"gpu/check-tools.sh", "/run/local/gpu/bin", "all_reduce_perf", 0755},
    {"gpu/check-tools.sh", "/run/local/gpu/bin", "all_reduce_perf_mpi", 0755},
    {"gpu/check-tools.sh", "/run/local/gpu/bin", "ib_write_bw", 0755},
    {"gpu/check-faults.sh", "/run/local/gpu", "check-faults.sh", 0644},
    {"gpu/machine.sh", "/run/local/gpu", "machine.sh", 0644},
    {"gpu/mig.sh", "/run/local/gpu", "mig.sh", 0644},
    {"gpu/simulate-gpu-slices.sh", "/run/local/gpu/bin", "simulate-gpu-slices", 0755},
    {"gpu/dmesg.sh", "/run/local/gpu/bin", "dmesg", 0755},
    {"gpu/simulate-gpu-fault.sh", "/run/local/gpu/bin", "simulate-gpu-fault", 0755},
};

bool init_read_files(Context *ctx, TextList *contents) {
    for (size_t i = 0; i < COUNT_OF(FILES); i++) {
        const char *path = share_path(ctx, text_format(ctx->arena, "templates/local/%s", FILES[i].source));
        Bytes content;
        if (!file_read(ctx, path, FILE_LIMIT, &content))
            return false;
        text_list_add(ctx->arena, contents, content.data);
    }
    return true;
}

static int open_mount(Arena *arena, const Mount *wanted) {
    if (!wanted->type)
        return open_tree(AT_FDCWD, wanted->target, OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC);
    int system = fsopen(wanted->type, FSOPEN_CLOEXEC);
    bool fine = system >= 0 && fsconfig(system, FSCONFIG_SET_STRING, "source", wanted->type, 0) == 0;
    TextList options = text_split(arena, wanted->options, ',');
    for (size_t i = 0; fine && i < options.count; i++) {
        TextList pair = text_split(arena, options.items[i], '=');
        fine = fsconfig(system, FSCONFIG_SET_STRING, pair.items[0], pair.items[1], 0) == 0;
    }
    fine = fine && fsconfig(system, FSCONFIG_CMD_CREATE, NULL, NULL, 0) == 0;
    return fine ? fsmount(system, FSMOUNT_CLOEXEC, wanted->attributes) : -1;
}

// Mounts that come from an outer user namespace are locked, which keeps volumes read-only but rules out pivot_root.
// So the new root is a copy of the whole tree: only its top is free.
static bool leave_host(Context *ctx) {
    int root = open_tree(AT_FDCWD, ".", OPEN_TREE_CLONE | OPEN_TREE_CLOEXEC | AT_RECURSIVE);
    return (root >= 0 && move_mount(root, "", AT_FDCWD, ".", MOVE_MOUNT_F_EMPTY_PATH) == 0 && fchdir(root) == 0 &&
            syscall(SYS_pivot_root, ".", ".") == 0 && umount2(".", MNT_DETACH) == 0 && chdir("/") == 0) ||
           fail_errno(ctx, "Cannot change to the node's root");
}

// Gives the node its /proc, /sys and /dev. Each mount is opened while the host's are still in sight, as the kernel
// demands, and attached only after the host's files are gone, so that no link on the node's disk can lead to them.
static bool mount_system(Context *ctx) {
    int trees[COUNT_OF(MOUNTS)];
    for (size_t i = 0; i < COUNT_OF(MOUNTS); i++) {
        trees[i] = open_mount(ctx->arena, &MOUNTS[i]);
        if (trees[i] < 0)
            return fail_errno(ctx, "Cannot make %s", MOUNTS[i].target);
    }
    if (!leave_host(ctx))
        return false;
    for (size_t i = 0; i < COUNT_OF(MOUNTS); i++) {
        const char *target = MOUNTS[i].target;
        if ((MOUNTS[i].type ? !folder_make(ctx, target, 0755) : mknod(target, S_IFREG | 0666, 0) != 0) ||
            move_mount(trees[i], "", AT_FDCWD, target, MOVE_MOUNT_F_EMPTY_PATH) != 0)
            return fail_errno(ctx, "Cannot mount %s", target);
    }
    return true;
}

static bool add_devices(Context *ctx, int gpus) {
    for (size_t i = 0; i < COUNT_OF(LINKS); i++)
        if (symlink(LINKS[i].target, LINKS[i].path) != 0)
            return fail_errno(ctx, "Cannot make %s", LINKS[i].path);
    // Slurm counts a GPU only if its file is a character device.
    for (int gpu = 0; gpu < gpus; gpu++) {
        const char *path = text_format(ctx->arena, "/dev/nvidia%d", gpu);
        if (mknod(path, S_IFREG | 0666, 0) != 0 || mount("/dev/null", path, NULL, MS_BIND, NULL) != 0)
            return fail_errno(ctx, "Cannot make %s", path);
    }
    return true;
}

static const char *file_path(Arena *arena, size_t index) {
    return text_format(arena, "%s/%s", FILES[index].folder, FILES[index].name);
}

static bool add_files(Context *ctx, TextList contents) {
    for (size_t i = 0; i < COUNT_OF(FILES); i++)
        if (!folder_make(ctx, FILES[i].folder, 0755) ||
            !file_write(ctx, file_path(ctx->arena, i), bytes_of(contents.items[i]), FILES[i].mode))
            return false;
    return true;
}

static bool add_ready_socket(Context *ctx, int ready) {
    struct sockaddr_un address = {.sun_family = AF_UNIX, .sun_path = "/run/local/ready"};
    return bind(ready, (struct sockaddr *)&address, sizeof address) == 0 ||
           fail_errno(ctx, "Cannot make %s", address.sun_path);
}

bool init_run(Context *ctx, const LocalCluster *cluster, const LocalNode *node, TextList contents,
              const NodeOutbound *outbound, int ready) {
    if (!mount_system(ctx) || !add_devices(ctx, node->gpus) || !add_files(ctx, contents) ||
        !add_ready_socket(ctx, ready))
        return false;
    outbound_node_apply(ctx, outbound);
    if (sethostname(node->name, strlen(node->name)) != 0 || setsid() < 0 || !freopen("/dev/null", "r", stdin))
        return fail_errno(ctx, "Cannot name the node");
    for (int number = 1; number < SIGRTMIN; number++)
        signal(number, SIG_DFL);
    closefrom(STDERR_FILENO + 1);
    const char *script = file_path(ctx->arena, 0);
    const char *gpus =
        text_format(ctx->arena, "%d %d %s", node->gpus, node->gpu_memory_mib, text_or(node->gpu_model, "GPU"));
    execve(script, (char *const *)ARGUMENTS(script, node->name, text_or(cluster->console_key, ""), gpus),
           (char *const *)ARGUMENTS("PATH=" SYSTEM_PATH));
    return fail_errno(ctx, "Cannot run the node's shell");
}
