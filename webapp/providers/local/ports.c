#include "providers/local/ports.h"

#include <arpa/inet.h>

#include "providers/local/network.h"

enum {
    ADDRESS_BITS = 32
};

static bool covers_port(const LocalRule *rule, int port) {
    return text_equal(rule->protocol, "any") ||
           (text_equal(rule->protocol, "tcp") && rule->first_port <= port && port <= rule->last_port);
}

static void publish(Arena *arena, PortPairs *pairs, int outside, int inside) {
    FOR_EACH (pair, *pairs)
        if (pair->outside == outside || pair->inside == inside)
            return;
    if (inside > 0 && pairs->count < PORTS_MOST)
        *LIST_PUSH(arena, pairs) = (PortPair){outside, inside};
}

PortPairs ports_published(Arena *arena, LocalRuleList rules, int ssh_port) {
    PortPairs pairs = {0};
    for (size_t i = 0; i < rules.count; i++)
        if (covers_port(&rules.items[i], SSH_PORT))
            publish(arena, &pairs, ssh_port, SSH_PORT);
    FOR_EACH (rule, rules) {
        if (!text_equal(rule->protocol, "tcp") || rule->last_port - rule->first_port >= PORTS_WIDEST_RULE)
            continue;
        for (int port = rule->first_port; port <= rule->last_port; port++) {
            int outside = port < IPPORT_RESERVED ? port + PORTS_LOW_OFFSET : port;
            if (outside != ssh_port)
                publish(arena, &pairs, outside, port);
        }
    }
    return pairs;
}

static bool covers_client(Arena *arena, const char *range, struct in_addr client) {
    TextList parts = text_split(arena, range, '/');
    struct in_addr network;
    int64_t length = ADDRESS_BITS;
    if (!parts.count || parts.count > 2 || inet_pton(AF_INET, parts.items[0], &network) != 1 ||
        (parts.count == 2 && !text_to_int(parts.items[1], 0, ADDRESS_BITS, &length)))
        return false;
    return (uint64_t)ntohl(network.s_addr ^ client.s_addr) >> (ADDRESS_BITS - length) == 0;
}

bool ports_allow(LocalRuleList rules, int port, struct in_addr client) {
    Arena *arena = arena_new();
    bool allowed = false;
    for (size_t i = 0; i < rules.count && !allowed; i++)
        allowed = covers_port(&rules.items[i], port) && covers_client(arena, rules.items[i].source, client);
    arena_free(arena);
    return allowed;
}
