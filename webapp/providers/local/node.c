#include "providers/local/node.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/keyctl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "providers/local/child.h"
#include "providers/local/disk.h"
#include "providers/local/ids.h"
#include "providers/local/init.h"
#include "providers/local/network.h"
#include "providers/local/presence.h"

enum {
    BOOT_MS = MINUTE_MS,
    KILL_MS = 2 * MINUTE_MS,
    QUOTED_LOG_BYTES = 1000,
    OUTBOUND_CHANGE_SECONDS = 10,
};

typedef struct {
    const LocalCluster *cluster;
    const LocalNode *node;
    TextList files;
    const NodeOutbound *outbound;
} Boot;

typedef struct {
    pid_t supervisor;
    const char *folder;
    const LocalVolume *volume;
    bool attached;
} VolumeChange;

typedef struct {
    pid_t init;
    const NodeOutbound *outbound;
} OutboundChange;

static const char *node_presence(Arena *arena, Id cluster_id, const char *name) {
    return presence_path(arena, cluster_id, name, "node");
}

pid_t node_pid(Arena *arena, Id cluster_id, const char *name) {
    return presence_find(node_presence(arena, cluster_id, name)).subject;
}

static const char *log_path(Arena *arena, Id cluster_id, const char *name) {
    return text_format(arena, "%s/console.log", record_node_path(arena, cluster_id, name));
}

// Starts the node's first process in namespaces of its own. It waits for a byte on `go`, since only its parent can give
// it ids and a network, and only once it exists.
static pid_t spawn_init(Context *ctx, const Boot *boot, const int go[2], int ready) {
    pid_t pid = (pid_t)syscall(SYS_clone, NODE_NAMESPACES | SIGCHLD, NULL, NULL, NULL, NULL);
    if (pid != 0)
        return pid;
    char byte;
    close(go[1]);
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) == 0 && read(go[0], &byte, 1) == 1 &&
        !init_run(ctx, boot->cluster, boot->node, boot->files, boot->outbound, ready))
        dprintf(STDERR_FILENO, "%s\n", ctx->error.message);
    _exit(EXIT_FAILURE);
}

static bool release_and_await_sshd(Context *ctx, pid_t init, int go, int ready) {
    struct pollfd watches[] = {{.fd = ready, .events = POLLIN}, {.fd = child_watch(init), .events = POLLIN}};
    if (write(go, "", 1) != 1)
        return fail_errno(ctx, "Cannot start the node");
    poll(watches, COUNT_OF(watches), BOOT_MS);
    close(ready);
    if (watches[1].revents)
        return fail(ctx, ERROR_EXTERNAL, "The node ended while booting");
    return watches[0].revents ||
           fail(ctx, ERROR_EXTERNAL, "The node's sshd did not start in %s", clock_duration(ctx->arena, BOOT_MS));
}

// Ends as the nodes' root, in the node's root folder.
static bool prepare_disk(Context *ctx, const Boot *boot) {
    if (unshare(CLONE_NEWNS) != 0)
        return fail_errno(ctx, "Cannot make a mount namespace");
    int image = open(boot->node->image, O_PATH | O_CLOEXEC);
    if (image < 0)
        return fail_errno(ctx, "Cannot open the node's image, which Reconfigure Cluster builds again, in %s",
                          boot->node->image);
    return ids_become_root(ctx) && (fchown(STDERR_FILENO, 0, 0) == 0 || fail_errno(ctx, "Cannot hand over the log")) &&
           disk_mount(ctx, boot->cluster, boot->node, image);
}

// The process that stays beside a running node. It holds the node's presence lock until the node's last process has
// ended, so that one disk is never booted twice. It announces the node only once its sshd listens.
static bool supervise(Context *ctx, const void *argument) {
    const Boot *boot = argument;
    Id cluster_id = boot->cluster->id;
    const char *log = log_path(ctx->arena, cluster_id, boot->node->name);
    signal(SIGTERM, SIG_IGN); // the node gets that one itself, and needs time
    unlink(log);
    if (!folder_make(ctx, record_node_path(ctx->arena, cluster_id, boot->node->name), 0700) ||
        !child_detach(ctx, "drover-node", log))
        return false;
    int claim = presence_claim(ctx, node_presence(ctx->arena, cluster_id, boot->node->name));
    int home = open(".", O_PATH | O_CLOEXEC);
    if (claim < 0 || !prepare_disk(ctx, boot))
        return false;
    int go[2];
    int ready = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    pid_t init = ready >= 0 && pipe2(go, O_CLOEXEC) == 0 ? spawn_init(ctx, boot, go, ready) : -1;
    if (init < 0 || home < 0 || fchdir(home) != 0)
        return fail_errno(ctx, "Cannot make the node's namespaces");
    if (ids_map_node(ctx, init) && network_attach(ctx, cluster_id, boot->node->number, init) &&
        release_and_await_sshd(ctx, init, go[1], ready) && presence_announce(ctx, claim, init))
        child_ready();
    else
        kill(init, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(init, NULL, 0));
    return !failed(ctx);
}

// The failure, with the end of what the node printed.
static const char *take_fault(Context *ctx, Id cluster_id, const char *name) {
    const char *message = error_take(ctx).message;
    char tail[QUOTED_LOG_BYTES];
    ssize_t size = 0;
    int log = open(log_path(ctx->arena, cluster_id, name), O_RDONLY | O_CLOEXEC);
    if (log >= 0) {
        lseek(log, -QUOTED_LOG_BYTES, SEEK_END); // a shorter log stays at its start
        size = read(log, tail, sizeof tail);
        close(log);
    }
    if (size > 0)
        message = text_format(ctx->arena, "%s: %s", message, unicode_scrub(ctx->arena, (Bytes){tail, (size_t)size}));
    return text_trim(ctx->arena, message);
}

void node_boot_all(Context *ctx, const LocalCluster *cluster, LocalNodeList nodes, const NodeOutbound *outbound) {
    Boot boot = {.cluster = cluster, .outbound = outbound};
    if (!nodes.count || !init_read_files(ctx, &boot.files) || !network_make(ctx, cluster->id))
        return;
    // A new session keyring, or the nodes would inherit the kernel keys of the console's user.
    syscall(SYS_keyctl, KEYCTL_JOIN_SESSION_KEYRING, NULL);
    Child *supervisors = ARENA_ARRAY(ctx->arena, Child, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        boot.node = &nodes.items[i];
        if (!boot.node->is_lost && !node_pid(ctx->arena, cluster->id, boot.node->name))
            supervisors[i] = child_start(ctx, supervise, &boot);
    }
    for (size_t i = 0; i < nodes.count; i++) {
        LocalNode *node = &nodes.items[i];
        if (node->is_lost)
            node->fault = "Its disks are destroyed, so it cannot boot. Replace it";
        else if (!supervisors[i].pid || child_await(ctx, supervisors[i]))
            node->host_key = disk_host_key(ctx, cluster->id, node->name);
        if (failed(ctx))
            node->fault = take_fault(ctx, cluster->id, node->name);
    }
}

// Signals each node's first process, or its supervisor while it is still booting. It then waits for the supervisors,
// since one of those ends only when its node's pid namespace is empty.
static bool signal_and_wait(Context *ctx, Id cluster_id, LocalNodeList nodes, int signal_number, int64_t wait_ms) {
    int *supervisors = ARENA_ARRAY(ctx->arena, int, nodes.count);
    for (size_t i = 0; i < nodes.count; i++) {
        Presence presence = presence_find(node_presence(ctx->arena, cluster_id, nodes.items[i].name));
        supervisors[i] = child_watch(presence.holder);
        if (presence.holder > 0)
            kill(presence.subject ? presence.subject : presence.holder, signal_number);
    }
    int64_t deadline = clock_ticks_ms() + wait_ms;
    bool all_ended = true;
    for (size_t i = 0; i < nodes.count; i++) {
        all_ended = child_ends_by(supervisors[i], deadline) && all_ended;
        if (supervisors[i] >= 0)
            close(supervisors[i]);
    }
    return all_ended;
}

bool node_halt_all(Context *ctx, Id cluster_id, LocalNodeList nodes, int64_t grace_ms) {
    return (grace_ms && signal_and_wait(ctx, cluster_id, nodes, SIGTERM, grace_ms)) ||
           signal_and_wait(ctx, cluster_id, nodes, SIGKILL, KILL_MS) ||
           fail(ctx, ERROR_EXTERNAL, "A node's processes did not end in %s; is the host's disk stuck?",
                clock_duration(ctx->arena, KILL_MS));
}

// What is mounted or unmounted in the supervisor's namespace reaches the node's, and those that its jobs have made.
static bool change_volume(Context *ctx, const void *argument) {
    const VolumeChange *change = argument;
    if (setns(child_watch(change->supervisor), CLONE_NEWNS) != 0 || chdir(home_path(ctx, "local")) != 0)
        return fail_errno(ctx, "Cannot reach the node's disk");
    return ids_become_root(ctx) && (change->attached ? disk_attach : disk_detach)(ctx, change->folder, change->volume);
}

bool node_set_volume_all(Context *ctx, const LocalCluster *cluster, const LocalVolume *volume, bool attached) {
    for (size_t i = 0; i < cluster->nodes.count; i++) {
        const char *name = cluster->nodes.items[i].name;
        VolumeChange change = {presence_find(node_presence(ctx->arena, cluster->id, name)).holder,
                               record_node_path(ctx->arena, cluster->id, name), volume, attached};
        if (change.supervisor && !child_run(ctx, change_volume, &change)) {
            const char *cause = error_take(ctx).message;
            return fail(ctx, ERROR_EXTERNAL, "%s: %s", name, cause);
        }
    }
    return true;
}

// It runs none of the node's programs, and stays out of the node's sight, in the keeper's pid namespace.
static bool change_outbound(Context *ctx, const void *argument) {
    const OutboundChange *change = argument;
    alarm(OUTBOUND_CHANGE_SECONDS);
    if (!ids_become_root(ctx) || prctl(PR_SET_DUMPABLE, 0) != 0 ||
        setns(child_watch(change->init), CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWNET) != 0)
        return fail_errno(ctx, "Cannot enter it");
    outbound_node_apply(ctx, change->outbound);
    return true;
}

bool node_set_outbound_all(Context *ctx, const LocalCluster *cluster, const NodeOutbound *outbound) {
    const char *fault = NULL;
    FOR_EACH (node, cluster->nodes) {
        OutboundChange change = {node_pid(ctx->arena, cluster->id, node->name), outbound};
        if (change.init && !child_run(ctx, change_outbound, &change))
            fault = text_format(ctx->arena, "%s: %s", node->name, error_take(ctx).message);
    }
    return !fault || fail(ctx, ERROR_EXTERNAL, "%s", fault);
}
