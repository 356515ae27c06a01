#include "providers/local/network.h"

#include <arpa/inet.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <linux/ethtool.h>
#include <linux/magic.h>
#include <linux/sockios.h>
#include <net/ethernet.h>
#include <net/if.h>
#include <netinet/tcp.h>
#include <netpacket/packet.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <unistd.h>

#include "base/files.h"
#include "base/process.h"
#include "providers/local/child.h"
#include "providers/local/ids.h"

enum {
    WIRE_BUFFER_BYTES = 4 * 1024 * 1024,
    CONNECT_SECONDS = 10,
};

static struct sockaddr_in socket_address(int number, int port) {
    return (struct sockaddr_in){
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(NETWORK_FIRST_ADDRESS + number)}};
}

const char *network_address(Arena *arena, int number) {
    return text_copy(arena, inet_ntoa(socket_address(number, 0).sin_addr));
}

// A node has the same MAC address at every boot, so that its neighbours' ARP caches stay true after a reboot.
static const char *hardware_address(Arena *arena, int number) {
    return text_format(arena, "02:00:0a:58:%02x:%02x", number >> 8, number & 0xFF);
}

static const char *namespace_path(Arena *arena, Id cluster_id) {
    return text_format(arena, "run/%" PRId64 ".network", cluster_id);
}

static bool run_ip(Context *ctx, const Buffer *commands) {
    Process ip = {.arguments = ARGUMENTS("ip", "-batch", "-"), .input = buffer_bytes(commands)};
    return process_run(ctx, &ip);
}

static void bring_up(Buffer *commands, const char *device, int number) {
    buffer_format(commands, "link set lo up\nlink set %s addrgenmode none\nlink set %s up\n", device, device);
    buffer_format(commands, "address add %s/%d dev %s\n", network_address(commands->arena, number),
                  NETWORK_PREFIX_LENGTH, device);
}

// Makes the cluster's network namespace, and mounts it on a file so that it lasts without a process in it. The mount
// comes last, since `network_make` takes it as the sign that the bridge is ready.
static bool make_bridge(Context *ctx, const void *path) {
    Buffer commands = {.arena = ctx->arena};
    buffer_format(&commands, "link add hub address %s type bridge mcast_snooping 0\n",
                  hardware_address(ctx->arena, NETWORK_CONSOLE));
    bring_up(&commands, "hub", NETWORK_CONSOLE);
    buffer_format(&commands, "address add %s/%d dev hub\n", network_address(ctx->arena, NETWORK_GATEWAY),
                  NETWORK_PREFIX_LENGTH);
    if (unshare(CLONE_NEWNET) != 0 || (mknod(path, S_IFREG | 0600, 0) != 0 && errno != EEXIST))
        return fail_errno(ctx, "Cannot make the cluster's network");
    return ids_become_root(ctx) && run_ip(ctx, &commands) &&
           (mount("/proc/self/ns/net", path, NULL, MS_BIND, NULL) == 0 ||
            fail_errno(ctx, "Cannot keep the cluster's network"));
}

bool network_make(Context *ctx, Id cluster_id) {
    const char *path = namespace_path(ctx->arena, cluster_id);
    struct statfs kind;
    return (statfs(path, &kind) == 0 && kind.f_type == NSFS_MAGIC) || child_run(ctx, make_bridge, path);
}

void network_remove(Context *ctx, Id cluster_id) {
    const char *path = namespace_path(ctx->arena, cluster_id);
    umount2(path, MNT_DETACH);
    unlink(path);
}

static bool enter(Context *ctx, const char *path) {
    int space = open(path, O_RDONLY | O_CLOEXEC);
    bool entered = (space >= 0 && setns(space, CLONE_NEWNET) == 0) || fail_errno(ctx, "Cannot enter %s", path);
    if (space >= 0)
        close(space);
    return entered;
}

bool network_enter(Context *ctx, Id cluster_id) {
    return enter(ctx, namespace_path(ctx->arena, cluster_id));
}

bool network_attach(Context *ctx, Id cluster_id, int number, pid_t pid) {
    if (!network_enter(ctx, cluster_id))
        return false;
    Buffer outside = {.arena = ctx->arena};
    Buffer inside = {.arena = ctx->arena};
    const char *link = text_format(ctx->arena, "node%d", number);
    // The kernel takes its time to free the namespace of an earlier boot, which would still answer at this address.
    if (if_nametoindex(link)) {
        Process removal = {.arguments = ARGUMENTS("ip", "link", "delete", link)};
        process_run_all(ctx, &removal, 1, 1, NULL);
    }
    buffer_format(&outside, "link add %s master hub type veth peer name eth0 address %s netns %d\n", link,
                  hardware_address(ctx->arena, number), pid);
    buffer_format(&outside, "link set %s addrgenmode none\nlink set %s up\n", link, link);
    bring_up(&inside, "eth0", number);
    return run_ip(ctx, &outside) && enter(ctx, text_format(ctx->arena, "/proc/%d/ns/net", pid)) && run_ip(ctx, &inside);
}

// Each step is safe to repeat. Frames from `out` are addressed to `out` itself, so the kernel ignores them at `wire`.
static bool lay_wire(Context *ctx, const char *near_hardware_address) {
    Buffer commands = {.arena = ctx->arena};
    if (!if_nametoindex("out"))
        buffer_format(&commands, "link add out address %s type veth peer name wire\n", near_hardware_address);
    buffer_format(&commands, "link set wire addrgenmode none arp off\nlink set wire up\n");
    buffer_format(&commands, "link set out addrgenmode none arp off\nlink set out up\nroute replace default dev out\n");
    if (!run_ip(ctx, &commands))
        return false;
    int forwarding = open("/proc/sys/net/ipv4/ip_forward", O_WRONLY | O_CLOEXEC);
    bool is_on = (forwarding >= 0 && descriptor_write_all(forwarding, bytes_of("1"))) ||
                 fail_errno(ctx, "Cannot turn on routing in the cluster's network");
    if (forwarding >= 0)
        close(forwarding);
    return is_on;
}

int network_open_wire(Context *ctx, const char *near_hardware_address) {
    if (!lay_wire(ctx, near_hardware_address))
        return -1;
    // Without this offload the kernel fills in checksums and cuts packets to size, as for a real wire.
    struct ethtool_value no_offload = {.cmd = ETHTOOL_STXCSUM};
    struct ifreq request = {.ifr_name = "out", .ifr_data = (void *)&no_offload};
    struct sockaddr_ll place = {
        .sll_family = AF_PACKET, .sll_protocol = htons(ETH_P_IP), .sll_ifindex = (int)if_nametoindex("wire")};
    int wire = socket(AF_PACKET, SOCK_RAW | SOCK_CLOEXEC, 0);
    if (wire >= 0 && ioctl(wire, SIOCETHTOOL, &request) == 0 &&
        setsockopt(wire, SOL_SOCKET, SO_RCVBUF, &(int){WIRE_BUFFER_BYTES}, sizeof(int)) == 0 &&
        bind(wire, (struct sockaddr *)&place, sizeof place) == 0)
        return wire;
    fail_errno(ctx, "Cannot open the cluster's link to the outside");
    if (wire >= 0)
        close(wire);
    return -1;
}

static bool limit_sending(int connection, int seconds) {
    struct timeval limit = {.tv_sec = seconds};
    return setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit) == 0;
}

int network_connect(Context *ctx, int from_number, int to_number, int port) {
    struct sockaddr_in from = socket_address(from_number, 0);
    struct sockaddr_in to = socket_address(to_number, port);
    int connection = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection >= 0 && setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
        bind(connection, (struct sockaddr *)&from, sizeof from) == 0 && limit_sending(connection, CONNECT_SECONDS) &&
        connect(connection, (struct sockaddr *)&to, sizeof to) == 0 && limit_sending(connection, 0))
        return connection;
    if (errno == EINPROGRESS)
        errno = ETIMEDOUT;
    fail_errno(ctx, "Cannot reach port %d of the node at %s", port, network_address(ctx->arena, to_number));
    if (connection >= 0)
        close(connection);
    return -1;
}
