// One inbound rule, and how people write it (no I/O).
#pragma once

#include "base/context.h"

enum {
    RULE_TEXT_LIMIT = 100 // for each of the three fields
};

typedef struct {
    Id id;
    const char *protocol; // "tcp", "udp", "icmp" or "any"; the last two have every port
    int first_port;
    int last_port;
    const char *source; // CIDR
} SecurityRule;

typedef LIST_OF(SecurityRule) SecurityRuleList;

typedef struct {
    const char *protocol;
    const char *ports;  // "22", "8000-8100" or "all"; empty for a protocol without ports
    const char *source; // an address or a range
} SecurityRuleText;

// Fields: "protocol", "ports", "source".
bool security_rule_parse(Context *ctx, const SecurityRuleText *text, SecurityRule *rule);

bool security_rule_allows_ssh(const SecurityRule *rule);

// True where it names some of the ports that stay closed because they are Slurm's.
bool security_rule_touches_slurm(const SecurityRule *rule);

// "22", "8000-8100" or "all".
const char *security_rule_ports(Arena *arena, const SecurityRule *rule);

// "tcp 22 from 0.0.0.0/0".
const char *security_rule_describe(Arena *arena, const SecurityRule *rule);

// Adds a rule for SSH from each of the settings' `operator_ranges`.
void security_rules_add_operators(Context *ctx, SecurityRuleList *rules);
