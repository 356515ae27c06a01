#include "model/network/security_rule.h"

#include <ctype.h>
#include <string.h>

#include "base/cidr.h"
#include "base/settings.h"
#include "base/unicode.h"

enum {
    SSH_PORT = 22
};

static const char *const PROTOCOLS[] = {"tcp", "udp", "icmp", "any"};

// What keyboards, word processors and iptables put between two ports.
static const char *const DASHES[] = {"-", "‐", "‑", "‒", "–", "—", "−", ":"};

// The daemons' and srun's, as in the nodes' firewall.
static const struct {
    int first;
    int last;
} SLURM_PORTS[] = {{6817, 6819}, {61000, 64999}};

static bool has_ports(const char *protocol) {
    return text_equal(protocol, "tcp") || text_equal(protocol, "udp");
}

static bool carries_tcp(const SecurityRule *rule) {
    return text_equal(rule->protocol, "tcp") || text_equal(rule->protocol, "any");
}

static bool read_port(Arena *arena, const char *text, int *port) {
    int64_t value = 0;
    text = text_trim(arena, text);
    bool good = isdigit((unsigned char)*text) && text_to_int(text, 1, UINT16_MAX, &value);
    *port = (int)value;
    return good;
}

static bool read_range(Arena *arena, const char *text, SecurityRule *rule) {
    for (size_t i = 0; i < COUNT_OF(DASHES); i++) {
        const char *dash = strstr(text, DASHES[i]);
        if (dash)
            return read_port(arena, text_slice(arena, text, (size_t)(dash - text)), &rule->first_port) &&
                   read_port(arena, dash + strlen(DASHES[i]), &rule->last_port);
    }
    return read_port(arena, text, &rule->first_port) && read_port(arena, text, &rule->last_port);
}

static bool parse_ports(Context *ctx, const char *text, SecurityRule *rule) {
    if (text_equal(text, "all"))
        return true;
    if (!has_ports(rule->protocol))
        return !*text || fail_field(ctx, "ports", "Only TCP and UDP rules take ports; leave this empty");
    if (!*text)
        return fail_field(ctx, "ports", "Port is required");
    if (strchr(text, ','))
        return fail_field(ctx, "ports", "A rule has one port or one range; add a rule for each");
    if (!read_range(ctx->arena, text, rule))
        return fail_field(ctx, "ports", "Use a port from 1 to 65535, a range such as 8000-8100, or all");
    if (rule->first_port > rule->last_port)
        return fail_field(ctx, "ports", "Put the lower port first: %d-%d", rule->last_port, rule->first_port);
    for (size_t i = 0; i < COUNT_OF(SLURM_PORTS) && carries_tcp(rule); i++)
        if (rule->first_port >= SLURM_PORTS[i].first && rule->last_port <= SLURM_PORTS[i].last)
            return fail_field(ctx, "ports", "TCP %d-%d is Slurm's, and no rule opens it", SLURM_PORTS[i].first,
                              SLURM_PORTS[i].last);
    return true;
}

static bool parse_source(Context *ctx, const char *text, SecurityRule *rule) {
    if (!*text)
        return fail_field(ctx, "source", "Source is required");
    rule->source = cidr_normalize(ctx->arena, text);
    if (!rule->source)
        return fail_field(ctx, "source", "Use one address or range, such as 192.0.2.7, 192.0.2.0/24 or 2001:db8::/32");
    // Meant as "anywhere", these would match nobody.
    if (text_equal(rule->source, "0.0.0.0/32") || text_equal(rule->source, "::/128"))
        return fail_field(ctx, "source", "Nobody has this address. For anywhere, use 0.0.0.0/0 or ::/0");
    return true;
}

static const char *tidy(Context *ctx, const char *field, const char *text) {
    if (unicode_length(text) <= RULE_TEXT_LIMIT)
        return text_lower(ctx->arena, unicode_tidy(ctx->arena, text_or(text, "")));
    fail_field(ctx, field, "Use at most %d characters", RULE_TEXT_LIMIT);
    return NULL;
}

bool security_rule_parse(Context *ctx, const SecurityRuleText *text, SecurityRule *rule) {
    *rule = (SecurityRule){.protocol = tidy(ctx, "protocol", text->protocol), .first_port = 1, .last_port = UINT16_MAX};
    const char *ports = tidy(ctx, "ports", text->ports);
    const char *source = tidy(ctx, "source", text->source);
    if (!rule->protocol || !ports || !source)
        return false;
    if (text_index(rule->protocol, PROTOCOLS, COUNT_OF(PROTOCOLS)) < 0)
        fail_field(ctx, "protocol", "The protocol is tcp, udp, icmp or any");
    else
        parse_ports(ctx, ports, rule);
    parse_source(ctx, source, rule);
    return !failed(ctx);
}

bool security_rule_allows_ssh(const SecurityRule *rule) {
    return carries_tcp(rule) && rule->first_port <= SSH_PORT && rule->last_port >= SSH_PORT;
}

bool security_rule_touches_slurm(const SecurityRule *rule) {
    for (size_t i = 0; i < COUNT_OF(SLURM_PORTS) && carries_tcp(rule); i++)
        if (rule->first_port <= SLURM_PORTS[i].last && rule->last_port >= SLURM_PORTS[i].first)
            return true;
    return false;
}

const char *security_rule_ports(Arena *arena, const SecurityRule *rule) {
    if (rule->first_port == 1 && rule->last_port == UINT16_MAX)
        return "all";
    return rule->first_port == rule->last_port ? text_format(arena, "%d", rule->first_port)
                                               : text_format(arena, "%d-%d", rule->first_port, rule->last_port);
}

const char *security_rule_describe(Arena *arena, const SecurityRule *rule) {
    if (!has_ports(rule->protocol))
        return text_format(arena, "%s from %s", rule->protocol, rule->source);
    return text_format(arena, "%s %s from %s", rule->protocol, security_rule_ports(arena, rule), rule->source);
}

void security_rules_add_operators(Context *ctx, SecurityRuleList *rules) {
    TextList ranges;
    cidr_read_list(ctx->arena, ctx->settings->operator_ranges, &ranges);
    FOR_EACH_TEXT (range, ranges)
        *LIST_PUSH(ctx->arena, rules) =
            (SecurityRule){.protocol = "tcp", .first_port = SSH_PORT, .last_port = SSH_PORT, .source = range};
}
