#include "providers/local/gateway.h"

#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "base/settings.h"
#include "providers/local/child.h"
#include "providers/local/keeper.h"
#include "providers/local/network.h"
#include "providers/local/node.h"
#include "providers/local/ports.h"
#include "providers/local/presence.h"
#include "providers/local/relay.h"

enum {
    SSH_PORT_TRIES = 100,
    MOST_CONNECTIONS = 1000,
    CLOSE_MS = 10 * SECOND_MS,
};

typedef struct {
    Id cluster_id;
    const LocalNode *node;
    PortPairs ports;
    LIST_OF(struct pollfd) listeners; // for each host, one for each of `ports`
    int connections;
} Gateway;

// -1 also where a program listens on that port of all addresses, and would otherwise answer in the node's place.
static int listen_on(const char *host, int port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {inet_addr(host)}};
    int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (listener < 0 ||
        (setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
         setsockopt(listener, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 &&
         bind(listener, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener, SOMAXCONN) == 0))
        return listener;
    close(listener);
    return -1;
}

bool gateway_choose_port(Context *ctx, const char *host, int *port) {
    for (*port = PORTS_FIRST_FOR_SSH; *port < PORTS_FIRST_FOR_SSH + SSH_PORT_TRIES; (*port)++) {
        int trial = listen_on(host, *port);
        if (trial >= 0)
            return close(trial) == 0;
    }
    return fail_errno(ctx, "Cannot listen on %s at any port from %d", host, PORTS_FIRST_FOR_SSH);
}

static bool listen_on_host(Context *ctx, Gateway *gateway, const char *host) {
    for (size_t i = 0; i < gateway->ports.count; i++) {
        PortPair pair = gateway->ports.items[i];
        int listener = listen_on(host, pair.outside);
        *LIST_PUSH(ctx->arena, &gateway->listeners) = (struct pollfd){.fd = listener, .events = POLLIN};
        if (listener >= 0)
            continue;
        if (pair.inside == SSH_PORT)
            return fail_errno(ctx, "Cannot publish %s at %s:%d; end the program on this host that has that port",
                              gateway->node->name, host, pair.outside);
        log_error("%s:%d is not published, because a program on this host has that port", host, pair.outside);
    }
    return true;
}

static bool listen_on_all(Context *ctx, Gateway *gateway) {
    const LocalEndpoint *endpoint = &gateway->node->endpoint;
    gateway->ports = ports_published(ctx->arena, gateway->node->rules, endpoint->port);
    FOR_EACH_TEXT (host, endpoint->hosts)
        if (!listen_on_host(ctx, gateway, host))
            return false;
    return true;
}

// Runs in a child for each connection. The client's socket was accepted in the host's network and stays there, while
// this process moves into the cluster's network to reach the node.
static _Noreturn void serve_client(Context *ctx, const Gateway *gateway, int client, int port) {
    for (size_t i = 0; i < gateway->listeners.count; i++)
        if (gateway->listeners.items[i].fd >= 0)
            close(gateway->listeners.items[i].fd);
    int init = child_watch(node_pid(ctx->arena, gateway->cluster_id, gateway->node->name));
    int node = init >= 0 && network_enter(ctx, gateway->cluster_id)
                   ? network_connect(ctx, NETWORK_GATEWAY, gateway->node->number, port)
                   : -1;
    if (node >= 0)
        relay_run(client, node, init);
    _exit(EXIT_SUCCESS);
}

static void admit(Context *ctx, Gateway *gateway, int listener, int port) {
    struct sockaddr_in from = {0};
    int client = accept(listener, (struct sockaddr *)&from, &(socklen_t){sizeof from});
    if (client < 0)
        return;
    if (gateway->connections < MOST_CONNECTIONS && ports_allow(gateway->node->rules, port, from.sin_addr)) {
        pid_t relay = fork();
        if (relay == 0)
            serve_client(ctx, gateway, client, port);
        gateway->connections += relay > 0;
    }
    close(client);
}

// Does nothing, but a handled SIGCHLD ends `poll`, so that finished relays are reaped and stop counting as connections.
static void interrupt(int signal_number) {
    (void)signal_number;
}

static bool serve(Context *ctx, const void *argument) {
    Gateway gateway = *(const Gateway *)argument;
    if (!child_detach(ctx, "drover-gateway", home_path(ctx, KEEPER_LOG)))
        return false;
    int claim = presence_claim(ctx, presence_path(ctx->arena, gateway.cluster_id, gateway.node->name, "gateway"));
    if (claim < 0 || !listen_on_all(ctx, &gateway))
        return false;
    child_ready();
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = interrupt}, NULL);
    while (poll(gateway.listeners.items, gateway.listeners.count, -1) >= 0 || errno == EINTR) {
        while (waitpid(-1, NULL, WNOHANG) > 0)
            gateway.connections--;
        for (size_t i = 0; i < gateway.listeners.count; i++)
            if (gateway.listeners.items[i].revents)
                admit(ctx, &gateway, gateway.listeners.items[i].fd,
                      gateway.ports.items[i % gateway.ports.count].inside);
    }
    return fail_errno(ctx, "The gateway cannot wait for clients");
}

static pid_t gateway_pid(Arena *arena, Id cluster_id, const char *node) {
    return presence_find(presence_path(arena, cluster_id, node, "gateway")).holder;
}

bool gateway_open(Context *ctx, Id cluster_id, const LocalNode *node) {
    return !node->endpoint.hosts.count || gateway_pid(ctx->arena, cluster_id, node->name) ||
           child_run(ctx, serve, &(Gateway){.cluster_id = cluster_id, .node = node});
}

void gateway_close(Context *ctx, Id cluster_id, const char *node) {
    int gateway = child_watch(gateway_pid(ctx->arena, cluster_id, node));
    if (gateway < 0)
        return;
    child_signal(gateway, SIGKILL);
    child_ends_by(gateway, clock_ticks_ms() + CLOSE_MS);
    close(gateway);
}
