#include "model/network/address_pool.h"

#include "base/cidr.h"
#include "base/secret.h"
#include "db/db.h"

enum {
    LOCAL_SECOND_PARTS = 64, // of a /10
    LOCAL_CANDIDATES = 8,
};

static const struct {
    const char *name;
    const char *label;
    int local_second_part;
} KINDS[] = {[ADDRESS_PUBLIC] = {"public", "public IP", 64}, [ADDRESS_VPC] = {"vpc", "VPC IP", 128}};

// The first address of the ranges that neither a project nor a machine has. It tries only a few more than can be taken,
// since one of those must be free; so a huge IPv6 range costs no more than a small one. A range's first address, and an
// IPv4 range's last, are not a host's.
static const char FIRST_FREE[] =
    "select host(range + n) from unnest($1::cidr[]) with ordinality as ranges (range, place),"
    "  lateral (select 2::numeric ^ (case family(range) when 4 then 32 else 128 end - masklen(range)) as size) s,"
    "  generate_series((size > 2)::integer, least(size - 1 - (size > 2 and family(range) = 4)::integer,"
    "   1 + (select count(*) from addresses) + 2 * (select count(*) from machines))::bigint) n"
    " where not exists (select from addresses where address = host(range + n)::inet)"
    "  and not exists (select from machines where host(range + n) in (address::text, node_address::text))"
    " order by place, n limit 1";

const char *address_kind_name(AddressKind kind) {
    return KINDS[kind].name;
}

const char *address_kind_label(AddressKind kind) {
    return KINDS[kind].label;
}

TextList address_pool_ranges(Arena *arena, const CatalogSite *site, AddressKind kind) {
    TextList ranges = {0};
    TextList given = kind == ADDRESS_PUBLIC ? site->public_addresses : site->vpc_ranges;
    if (site_is_local(site))
        text_list_format(arena, &ranges, "127.%d.0.0/10", KINDS[kind].local_second_part);
    else if (site->attach_command)
        cidr_read_list(arena, text_join(arena, given, " "), &ranges);
    return ranges;
}

// Local addresses are picked at random, since several consoles on one host know nothing of each other's. The last two
// parts are never 0 or 255, which some tools take for a network.
static TextList local_candidates(Arena *arena, AddressKind kind) {
    TextList candidates = {0};
    while (candidates.count < LOCAL_CANDIDATES) {
        const unsigned char *random = (const unsigned char *)secret_random(arena, 3).data;
        text_list_format(arena, &candidates, "127.%d.%d.%d",
                         KINDS[kind].local_second_part + random[0] % LOCAL_SECOND_PARTS, 1 + random[1] % 254,
                         1 + random[2] % 254);
    }
    return candidates;
}

static const char *first_free(Context *ctx, const CatalogSite *site, AddressKind kind) {
    Arena *arena = ctx->arena;
    TextList ranges = site_is_local(site) ? local_candidates(arena, kind) : address_pool_ranges(arena, site, kind);
    TextList found = db_texts(ctx, FIRST_FREE, PARAMS(db_array(arena, ranges)));
    return found.count ? found.items[0] : NULL;
}

const char *address_pool_obstacle(Context *ctx, const CatalogSite *site, AddressKind kind) {
    const char *label = address_kind_label(kind);
    if (!address_pool_ranges(ctx->arena, site, kind).count)
        return text_format(ctx->arena,
                           "The site %s hands out no %s. An operator can give it some, with an attach command.",
                           site->name, label);
    return first_free(ctx, site, kind)
               ? NULL
               : text_format(ctx->arena, "The site %s has no free %s. Release one, or ask an operator for more.",
                             site->name, label);
}

bool address_pool_lock(Context *ctx) {
    return db_lock(ctx, "addresses");
}

Id address_pool_take(Context *ctx, const CatalogSite *site, AddressKind kind, Id project_id, Id cluster_id) {
    const char *address = first_free(ctx, site, kind);
    if (!address)
        return 0;
    return db_int(ctx,
                  "insert into addresses (address, kind, site_id, project_id, reserved, created_at, state, cluster_id)"
                  " values ($1, $2, $3, $4, $5, $6, $7, $8) returning id",
                  PARAMS(address, address_kind_name(kind), DB_INT(site->id), DB_INT(project_id), DB_BOOL(!cluster_id),
                         DB_TIME(ctx->now), cluster_id ? "attaching" : "idle", DB_ID(cluster_id)));
}
