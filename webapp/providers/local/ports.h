// Which of a node's ports its security rules publish on the host, where, and for whom. No I/O.
#pragma once

#include <netinet/in.h>

#include "providers/local/record.h"

enum {
    PORTS_FIRST_FOR_SSH = 2222,
    PORTS_LOW_OFFSET = 10000, // added to ports below 1024, on which an ordinary user cannot listen
    PORTS_WIDEST_RULE = 100,  // a wider rule publishes only SSH: each listener takes its port from the host's programs
    PORTS_MOST = 500,
};

typedef struct {
    int outside;
    int inside;
} PortPair;

typedef LIST_OF(PortPair) PortPairs;

// SSH comes first. Where two ports would appear as one, the earlier has it.
PortPairs ports_published(Arena *arena, LocalRuleList rules, int ssh_port);

// Whether a rule lets this client reach that TCP port of the node.
bool ports_allow(LocalRuleList rules, int port, struct in_addr client);
