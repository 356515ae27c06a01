#include "providers/local/uplink.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/netlink.h>
#include <linux/securebits.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/log.h"
#include "base/process.h"
#include "base/settings.h"
#include "base/unix_socket.h"
#include "providers/local/child.h"
#include "providers/local/host_route.h"
#include "providers/local/ids.h"
#include "providers/local/keeper.h"
#include "providers/local/network.h"
#include "providers/local/packet.h"
#include "providers/local/presence.h"

enum {
    START_MS = 30 * SECOND_MS,
    RETRY_MS = 5,
    FIRST_PAUSE_MS = 100,
    LONGEST_PAUSE_MS = MINUTE_MS,
    FRAMES_A_TURN = 64,
    // Well below the host's supply of ports, which all clusters share with its own programs.
    MOST_SOCKETS = 8192,
};

static const char SLIRP_SOCKET[] = "slirp.sock";

typedef struct {
    Id cluster_id;
    const char *presence;
    int courier;        // brings `wire` out of the cluster's network
    int wire;           // a packet socket there
    int routes;         // a netlink socket in the host's network
    int slirp;          // -1 while slirp4netns does not run
    Frame held;         // one that may leave, and for which slirp4netns has no room yet
    uint32_t announced; // the node that slirp4netns was last told of
} Uplink;

static bool receive(int from, Frame *frame) {
    ssize_t size = recv(from, frame->bytes, sizeof frame->bytes, MSG_DONTWAIT);
    frame->size = size > 0 ? (size_t)size : 0;
    return size > 0;
}

// Never waits, since slirp4netns does wait when it writes.
static bool transmit(int to, const Frame *frame) {
    return send(to, frame->bytes, frame->size, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
}

static void announce(Uplink *uplink, uint32_t node) {
    Frame announcement;
    packet_announce(node, &announcement);
    uplink->announced = transmit(uplink->slirp, &announcement) ? node : 0;
}

// slirp4netns knows only 16 nodes at a time, and answers that find it asking for one are late by seconds, or lost.
static bool hand_over(Uplink *uplink, uint32_t source, const Frame *frame) {
    if (source != uplink->announced)
        announce(uplink, source);
    return transmit(uplink->slirp, frame);
}

static bool may_leave(const Uplink *uplink, const Frame *frame, uint32_t *source) {
    uint32_t destination;
    PacketVerdict verdict = packet_judge_outgoing(frame, source, &destination);
    if (verdict == PACKET_DROP)
        return false;
    if (uplink->slirp >= 0 &&
        (verdict == PACKET_PASS || (verdict == PACKET_IF_REMOTE && host_route_is_remote(uplink->routes, destination))))
        return true;
    Frame refusal;
    if (packet_make_refusal(frame, &refusal))
        transmit(uplink->wire, &refusal);
    return false;
}

static void carry_out(Uplink *uplink) {
    Frame *frame = &uplink->held;
    uint32_t source;
    for (int i = 0; i < FRAMES_A_TURN && (frame->size || receive(uplink->wire, frame)); i++) {
        if (may_leave(uplink, frame, &source) && !hand_over(uplink, source, frame) && errno == EAGAIN)
            return;
        frame->size = 0;
    }
}

static void carry_in(Uplink *uplink) {
    Frame frame;
    uint32_t node;
    for (int i = 0; i < FRAMES_A_TURN && receive(uplink->slirp, &frame); i++)
        if (packet_may_enter(&frame))
            transmit(uplink->wire, &frame);
        else if (packet_asks_for_node(&frame, &node))
            announce(uplink, node);
}

// False once slirp4netns has ended.
static bool carry(Uplink *uplink, int timeout_ms) {
    bool is_held_up = uplink->held.size && uplink->slirp >= 0;
    struct pollfd watches[] = {{.fd = is_held_up ? -1 : uplink->wire, .events = POLLIN},
                               {.fd = uplink->slirp, .events = is_held_up ? POLLIN | POLLOUT : POLLIN}};
    poll(watches, COUNT_OF(watches), timeout_ms);
    if (watches[1].revents & POLLIN)
        carry_in(uplink);
    carry_out(uplink);
    return !(watches[1].revents & (POLLHUP | POLLERR));
}

// slirp4netns's sandbox shows it only /etc and /run, and under WSL the host's resolv.conf is a link that leads
// elsewhere.
static bool sandbox_has_resolver(void) {
    char *path = realpath("/etc/resolv.conf", NULL);
    bool has = !path || text_starts_with(path, "/etc/") || text_starts_with(path, "/run/");
    free(path);
    return has;
}

// Either way it gives up the powers of the nodes' root: the sandbox drops them once it is built.
static _Noreturn void become_slirp(Context *ctx) {
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max < MOST_SOCKETS ? files.rlim_max : MOST_SOCKETS;
    setrlimit(RLIMIT_NOFILE, &files);
    dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO); // advice on setting up a guest
    bool has_sandbox = sandbox_has_resolver();
    if (has_sandbox || prctl(PR_SET_SECUREBITS, SECBIT_NOROOT | SECBIT_NOROOT_LOCKED) == 0 ||
        fail_errno(ctx, "Cannot give up capabilities"))
        child_exec(ctx, ARGUMENTS(UPLINK_PROGRAM, "--target-type=bess", "--cidr", PACKET_SLIRP_RANGE,
                                  "--disable-host-loopback", "--enable-seccomp", SLIRP_SOCKET,
                                  has_sandbox ? "--enable-sandbox" : NULL));
    log_error("%s", ctx->error.message);
    _exit(EXIT_FAILURE);
}

// Returns when it has ended.
static void run_slirp(Context *ctx, Uplink *uplink) {
    unlink(SLIRP_SOCKET);
    pid_t pid = process_fork(SIGKILL);
    if (pid == 0)
        become_slirp(ctx);
    if (pid < 0)
        return;
    int watch = child_watch(pid);
    int64_t deadline = clock_ticks_ms() + START_MS;
    while (uplink->slirp < 0 && clock_ticks_ms() < deadline && !child_ends_by(watch, clock_ticks_ms() + RETRY_MS))
        uplink->slirp = unix_socket_connect(SLIRP_SOCKET, SOCK_SEQPACKET);
    if (uplink->slirp >= 0) {
        while (carry(uplink, -1))
            continue;
        close(uplink->slirp);
        uplink->slirp = -1;
        uplink->announced = 0;
    }
    kill(pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
    close(watch);
}

static _Noreturn void keep_slirp_running(Context *ctx, Uplink *uplink) {
    for (int64_t pause_ms = FIRST_PAUSE_MS;;) {
        int64_t started_at = clock_ticks_ms();
        run_slirp(ctx, uplink);
        if (clock_ticks_ms() - started_at > LONGEST_PAUSE_MS)
            pause_ms = FIRST_PAUSE_MS;
        log_error("%s of cluster %" PRId64 " has ended, and is started again", UPLINK_PROGRAM, uplink->cluster_id);
        // Meanwhile nodes are refused, and not left to wait.
        for (int64_t end = clock_ticks_ms() + pause_ms, left = pause_ms; left > 0; left = end - clock_ticks_ms())
            carry(uplink, (int)left);
        pause_ms = pause_ms * 2 < LONGEST_PAUSE_MS ? pause_ms * 2 : LONGEST_PAUSE_MS;
    }
}

// In a child, since there is no way back into the host's network.
static bool send_wire(Context *ctx, const void *argument) {
    const Uplink *uplink = argument;
    int wire = network_enter(ctx, uplink->cluster_id) ? network_open_wire(ctx, PACKET_HARDWARE_ADDRESS) : -1;
    return wire >= 0 && (unix_socket_send(uplink->courier, (Bytes){"", 1}, &wire, 1) ||
                         fail_errno(ctx, "Cannot pass on the cluster's link"));
}

static bool open_sockets(Context *ctx, Uplink *uplink) {
    int ends[2];
    Bytes nothing;
    uplink->routes = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE);
    if (uplink->routes < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(ctx, "Cannot make a socket");
    uplink->courier = ends[1];
    bool opened =
        child_run(ctx, send_wire, uplink) && (unix_socket_receive(ctx->arena, ends[0], 1, &nothing, &uplink->wire, 1) ||
                                              fail_errno(ctx, "Cannot take over the cluster's link"));
    close(ends[0]);
    close(ends[1]);
    return opened;
}

static bool serve(Context *ctx, const void *argument) {
    Uplink uplink = *(const Uplink *)argument;
    const char *folder = text_format(ctx->arena, "run/%" PRId64 ".uplink", uplink.cluster_id);
    if (!child_detach(ctx, "drover-uplink", home_path(ctx, KEEPER_LOG)) || presence_claim(ctx, uplink.presence) < 0 ||
        !ids_become_root(ctx) || !open_sockets(ctx, &uplink) || !folder_make(ctx, folder, 0700))
        return false;
    if (chdir(folder) != 0)
        return fail_errno(ctx, "Cannot enter %s", folder);
    child_ready();
    keep_slirp_running(ctx, &uplink);
}

bool uplink_start(Context *ctx, Id cluster_id, const char *presence) {
    return child_run(ctx, serve, &(Uplink){.cluster_id = cluster_id, .presence = presence, .slirp = -1});
}
