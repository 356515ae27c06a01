#include "model/network/ssh_reach.h"

#include <string.h>

#include "base/cidr.h"
#include "db/db.h"

static const char LOOPBACK[] = "127.0.0.0/8";

// No connection from another machine has such a source.
static const char *const NOT_ON_A_NETWORK[] = {LOOPBACK, "0.0.0.0/8",         "224.0.0.0/4",
                                               "::/127", "::ffff:0.0.0.0/96", "ff00::/8"};

// Host names are passed over.
static Reach reach_of_addresses(Arena *arena, TextList addresses) {
    Reach reach = {0};
    FOR_EACH_TEXT (address, addresses) {
        if (!cidr_normalize(arena, address))
            continue;
        bool *has = strchr(address, ':') ? &reach.has_ipv6 : &reach.has_ipv4;
        *has = true;
    }
    return reach;
}

Reach reach_of_site(Context *ctx, Id site_id) {
    const CatalogSite *site = site_get(ctx, site_id);
    if (!site || site_is_local(site))
        return (Reach){.is_local = true, .has_ipv4 = true};
    TextList addresses = db_texts(ctx, "select address from machines where site_id = $1", PARAMS(DB_INT(site_id)));
    for (size_t i = 0; site->attach_command && i < site->public_addresses.count; i++)
        text_list_add(ctx->arena, &addresses, site->public_addresses.items[i]);
    Reach reach = reach_of_addresses(ctx->arena, addresses);
    reach.has_ipv4 = reach.has_ipv4 || !reach.has_ipv6;
    return reach;
}

// For a login machine that is registered by name, the address by which the other nodes know it stands in.
Reach reach_of_cluster(Context *ctx, Id cluster_id) {
    Id site_id = db_int(ctx, "select p.site_id from clusters c join plans p on p.id = c.plan_id where c.id = $1",
                        PARAMS(DB_INT(cluster_id)));
    Reach of_site = reach_of_site(ctx, site_id);
    if (of_site.is_local)
        return of_site;
    Reach reach = reach_of_addresses(
        ctx->arena,
        db_texts(
            ctx,
            "(select distinct on (kind) host(address) from addresses where cluster_id = $1 and state <> 'detaching'"
            "  and (state = 'attached' or fault is null) order by kind, state = 'attached')"
            " union select case when own ~ '^[0-9.]+$|:' then own else n.address end"
            " from clusters c join nodes n on n.cluster_id = c.id and n.is_login, unnest(c.own_addresses) own"
            " where c.id = $1 and n.address is not null",
            PARAMS(DB_INT(cluster_id))));
    return reach.has_ipv4 || reach.has_ipv6 ? reach : of_site;
}

static bool is_within(Arena *arena, const char *inner, const char *outer) {
    TextList inner_parts = text_split(arena, inner, '/');
    TextList outer_parts = text_split(arena, outer, '/');
    int64_t inner_length = 0;
    int64_t outer_length = 0;
    return text_to_int(inner_parts.items[1], 0, INT64_MAX, &inner_length) &&
           text_to_int(outer_parts.items[1], 0, inner_length, &outer_length) &&
           text_equal(cidr_normalize(arena, text_format(arena, "%s/%s", inner_parts.items[0], outer_parts.items[1])),
                      cidr_normalize(arena, outer));
}

bool reach_admits_ssh(Arena *arena, Reach reach, const SecurityRule *rule) {
    if (!security_rule_allows_ssh(rule) || !(strchr(rule->source, ':') ? reach.has_ipv6 : reach.has_ipv4))
        return false;
    if (reach.is_local)
        return is_within(arena, rule->source, LOOPBACK) || is_within(arena, LOOPBACK, rule->source);
    for (size_t i = 0; i < COUNT_OF(NOT_ON_A_NETWORK); i++)
        if (is_within(arena, rule->source, NOT_ON_A_NETWORK[i]))
            return false;
    return true;
}

const char *reach_source_needed(Reach reach) {
    if (reach.is_local)
        return "a source in 127.0.0.0/8, since only the console's host reaches local nodes";
    if (reach.has_ipv4 && reach.has_ipv6)
        return "a source on the network";
    return reach.has_ipv4 ? "an IPv4 source on the network" : "an IPv6 source on the network";
}
