#include "model/network/address.h"

#include "db/db.h"
#include "model/access/audit.h"
#include "model/kit/name.h"

#define SELECT_ADDRESSES                                                                                               \
    "select a.*, host(a.address) as host, s.name as site, c.name as cluster, c.terminated_at is not null as ended,"    \
    "  a.id in (select id from addresses_rebooted) as may_be_lost"                                                     \
    " from addresses a join sites s on s.id = a.site_id left join clusters c on c.id = a.cluster_id where "
#define IN_ORDER " order by a.kind, a.id"

static const char *const STATE_NAMES[] = {"idle", "attaching", "attached", "detaching"};

const char *address_state_name(AddressState state) {
    return STATE_NAMES[state];
}

bool address_answers(const Address *address) {
    return address->state == ADDRESS_ATTACHED && !address->fault && !address->may_be_lost;
}

static AddressList read_addresses(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    AddressList addresses = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &addresses) = (Address){
            .id = row_int(row, "id"),
            .address = row_text(row, "host"),
            .kind = text_equal(row_text(row, "kind"), address_kind_name(ADDRESS_VPC)) ? ADDRESS_VPC : ADDRESS_PUBLIC,
            .reserved = row_bool(row, "reserved"),
            .project_id = row_int(row, "project_id"),
            .site_id = row_int(row, "site_id"),
            .site = row_text(row, "site"),
            .state = (AddressState)text_index(row_text(row, "state"), STATE_NAMES, COUNT_OF(STATE_NAMES)),
            .cluster_id = row_int(row, "cluster_id"),
            .cluster = row_text(row, "cluster"),
            .cluster_has_ended = row_bool(row, "ended"),
            .machine_id = row_int(row, "machine_id"),
            .fault = row_text(row, "fault"),
            .may_be_lost = row_bool(row, "may_be_lost"),
            .created_at = row_time(row, "created_at"),
        };
    }
    return addresses;
}

AddressList address_list(Context *ctx, Id project_id) {
    return read_addresses(ctx, SELECT_ADDRESSES "a.project_id = $1" IN_ORDER, PARAMS(DB_INT(project_id)));
}

AddressList addresses_of_cluster(Context *ctx, Id cluster_id) {
    return read_addresses(ctx, SELECT_ADDRESSES "a.cluster_id = $1" IN_ORDER, PARAMS(DB_INT(cluster_id)));
}

AddressList addresses_stranded(Context *ctx) {
    return read_addresses(ctx, SELECT_ADDRESSES "c.terminated_at is not null" IN_ORDER, NO_PARAMS);
}

Address *address_find(Context *ctx, Id project_id, Id id) {
    AddressList found =
        read_addresses(ctx, SELECT_ADDRESSES "a.project_id = $1 and a.id = $2", PARAMS(DB_INT(project_id), DB_INT(id)));
    if (!found.count)
        fail(ctx, ERROR_NOT_FOUND, "This project has no such address");
    return found.items;
}

static bool check_room(Context *ctx, Id project_id) {
    return db_int(ctx, "select count(*) from addresses where project_id = $1 and reserved",
                  PARAMS(DB_INT(project_id))) < ADDRESS_RESERVATION_LIMIT ||
           fail(ctx, ERROR_CONFLICT, "A project may reserve at most %d addresses", ADDRESS_RESERVATION_LIMIT);
}

static Address *take_for_project(Context *ctx, Id project_id, const CatalogSite *site) {
    const char *obstacle = address_pool_obstacle(ctx, site, ADDRESS_PUBLIC);
    if (obstacle) {
        fail_field(ctx, "site", "%s", obstacle);
        return NULL;
    }
    return address_find(ctx, project_id, address_pool_take(ctx, site, ADDRESS_PUBLIC, project_id, 0));
}

Address *address_reserve_new(Context *ctx, Id project_id, const char *site_name) {
    db_begin(ctx);
    const CatalogSite *site = site_named(ctx, text_or(site_name, ""));
    Address *address = NULL;
    if (text_is_empty(site_name))
        fail_field(ctx, "site", "Please select a site");
    else if (!site)
        fail_field(ctx, "site", "There is no site named %s", name_quote(ctx->arena, site_name));
    else if (address_pool_lock(ctx) && check_room(ctx, project_id) &&
             (address = take_for_project(ctx, project_id, site)))
        audit_record(ctx, project_id, "address.reserve", address->address, site->name);
    return db_end(ctx) ? address : NULL;
}

const char *address_reserve_obstacle(const Address *address) {
    if (address->kind != ADDRESS_PUBLIC)
        return "Only a public address can be reserved.";
    if (address->reserved)
        return "This address is reserved already.";
    return address->state == ADDRESS_ATTACHED ? NULL : "It can be reserved while it is attached to a cluster.";
}

const char *address_release_obstacle(const Address *address) {
    return address->reserved ? NULL : "This address is not reserved. It goes back to the site when it is detached.";
}

static bool set_reserved(Context *ctx, const Address *address, bool reserved) {
    const char *obstacle = (reserved ? address_reserve_obstacle : address_release_obstacle)(address);
    if (obstacle)
        return fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    if (address->state == ADDRESS_IDLE)
        db_run(ctx, "delete from addresses where id = $1", PARAMS(DB_INT(address->id)));
    else if (!reserved || check_room(ctx, address->project_id))
        db_run(ctx, "update addresses set reserved = $2 where id = $1", PARAMS(DB_INT(address->id), DB_BOOL(reserved)));
    return audit_record(ctx, address->project_id, reserved ? "address.reserve" : "address.release", address->address,
                        address->cluster);
}

static bool change_reservation(Context *ctx, const Address *address, bool reserved) {
    db_begin(ctx);
    if (address_pool_lock(ctx) && (address = address_find(ctx, address->project_id, address->id)))
        set_reserved(ctx, address, reserved);
    return db_end(ctx);
}

bool address_reserve(Context *ctx, const Address *address) {
    return change_reservation(ctx, address, true);
}

bool address_release(Context *ctx, const Address *address) {
    return change_reservation(ctx, address, false);
}
