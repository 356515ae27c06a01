#include "model/network/cluster_network.h"

#include "base/cidr.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/catalog/plan.h"
#include "model/clusters/cluster.h"
#include "model/kit/name.h"
#include "model/network/firewall.h"
#include "model/operations/operation.h"

#define ADDRESSES "Addresses can be changed"
#define GROUPS "Security groups can be attached and detached"

static void add_login_address(Arena *arena, LoginAddressList *list, const Cluster *cluster, const char *user,
                              LoginAddress entry) {
    Cluster there = *cluster;
    there.ssh_host = cluster->ssh_host ? entry.host : NULL;
    entry.command = cluster_ssh_command_as(arena, &there, user);
    if (entry.command)
        *LIST_PUSH(arena, list) = entry;
    if (!entry.command || !text_equal(entry.host, cluster->ssh_host))
        return;
    list->items[list->count - 1] = list->items[0];
    list->items[0] = entry;
}

LoginAddressList network_login_addresses(Context *ctx, const Cluster *cluster, const char *user) {
    LoginAddressList list = {0};
    AddressList addresses = addresses_of_cluster(ctx, cluster->id);
    FOR_EACH (address, addresses) {
        const char *public = address->reserved ? "Public IP (Reserved)" : "Public IP (Floating)";
        if (address_answers(address))
            add_login_address(
                ctx->arena, &list, cluster, user,
                (LoginAddress){address->kind == ADDRESS_VPC ? "VPC IP" : public, .host = address->address});
    }
    TextList own = network_own_addresses(ctx, cluster->id);
    for (size_t i = 0; i < own.count; i++)
        add_login_address(ctx->arena, &list, cluster, user,
                          (LoginAddress){"Machine's own address", .host = own.items[i]});
    return list;
}

TextList network_own_addresses(Context *ctx, Id cluster_id) {
    return db_texts(ctx, "select unnest(own_addresses) from clusters where id = $1", PARAMS(DB_INT(cluster_id)));
}

CatalogSite *network_site(Context *ctx, const Cluster *cluster) {
    const Plan *plan = plan_get(ctx, cluster->plan_id);
    return plan ? site_get(ctx, plan->site_id) : NULL;
}

static const Address *address_in(AddressList addresses, AddressKind kind, AddressState state) {
    FOR_EACH (address, addresses)
        if (address->kind == kind && address->state == state)
            return address;
    return NULL;
}

const Address *network_address_to_detach(AddressList addresses, AddressKind kind) {
    const Address *arriving = address_in(addresses, kind, ADDRESS_ATTACHING);
    return arriving ? arriving : address_in(addresses, kind, ADDRESS_ATTACHED);
}

AddressList network_spare_addresses(Context *ctx, const Cluster *cluster) {
    const CatalogSite *site = network_site(ctx, cluster);
    AddressList all = address_list(ctx, cluster->project_id);
    AddressList spare = {0};
    for (size_t i = 0; site && i < all.count; i++)
        if (all.items[i].state == ADDRESS_IDLE && all.items[i].site_id == site->id)
            *LIST_PUSH(ctx->arena, &spare) = all.items[i];
    return spare;
}

Id network_queue(Context *ctx, const Cluster *cluster, const char *title) {
    return operation_queue(
        ctx, &(OperationRequest){
                 .kind = "addresses", .title = title, .project_id = cluster->project_id, .cluster_id = cluster->id});
}

static Id finish_change(Context *ctx, const Cluster *cluster, const char *verb, const Address *address) {
    audit_record(ctx, cluster->project_id, text_format(ctx->arena, "address.%s", text_lower(ctx->arena, verb)),
                 address->address, cluster->name);
    return network_queue(
        ctx, cluster,
        text_format(ctx->arena, "%s the %s %s", verb, address_kind_label(address->kind), address->address));
}

// Gives the site, and the cluster's addresses as they are under the locks.
static const CatalogSite *begin_change(Context *ctx, const Cluster *cluster, AddressList *addresses) {
    if (!cluster_lock_running(ctx, cluster->id, ADDRESSES) || !address_pool_lock(ctx))
        return NULL;
    *addresses = addresses_of_cluster(ctx, cluster->id);
    return network_site(ctx, cluster);
}

// After a change of addresses, in its transaction: the rules for port 22 may all be for the family that goes.
static void check_still_open(Context *ctx, const Cluster *cluster, bool was_open) {
    if (was_open && !failed(ctx) && !security_groups_admit_ssh(ctx, cluster->id))
        fail(ctx, ERROR_CONFLICT,
             "No rule would let SSH in at the addresses that remain. First add one for port 22 with %s.",
             reach_source_needed(reach_of_cluster(ctx, cluster->id)));
}

static const Address *claim_reserved(Context *ctx, const Cluster *cluster, const CatalogSite *site, const char *text) {
    Id id = db_int(ctx, "select id from addresses where project_id = $1 and reserved and address = $2",
                   PARAMS(DB_INT(cluster->project_id), cidr_normalize(ctx->arena, text)));
    const Address *address = id ? address_find(ctx, cluster->project_id, id) : NULL;
    if (!address)
        fail_field(ctx, "address", "This project has not reserved %s", name_quote(ctx->arena, text));
    else if (address->site_id != site->id)
        fail_field(ctx, "address", "%s is at the site %s, but this cluster is at %s", address->address, address->site,
                   site->name);
    else if (address->state != ADDRESS_IDLE)
        fail(ctx, ERROR_CONFLICT, "%s is with the cluster %s until it is detached there", address->address,
             address->cluster);
    else
        db_run(ctx, "update addresses set state = 'attaching', cluster_id = $2 where id = $1",
               PARAMS(DB_INT(id), DB_INT(cluster->id)));
    return failed(ctx) ? NULL : address;
}

static const Address *claim_free(Context *ctx, const Cluster *cluster, const CatalogSite *site, AddressKind kind,
                                 const Address *present) {
    const char *obstacle = present ? text_format(ctx->arena, "This cluster already has the %s %s",
                                                 address_kind_label(kind), present->address)
                                   : address_pool_obstacle(ctx, site, kind);
    if (!obstacle)
        return address_find(ctx, cluster->project_id,
                            address_pool_take(ctx, site, kind, cluster->project_id, cluster->id));
    fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    return NULL;
}

Id network_attach_address(Context *ctx, const Cluster *cluster, AddressKind kind, const char *reserved) {
    AddressList addresses = {0};
    const Address *address = NULL;
    db_begin(ctx);
    const CatalogSite *site = begin_change(ctx, cluster, &addresses);
    bool was_open = security_groups_admit_ssh(ctx, cluster->id);
    const Address *arriving = address_in(addresses, kind, ADDRESS_ATTACHING);
    if (arriving)
        fail(ctx, ERROR_CONFLICT, "%s %s.", arriving->address,
             arriving->fault ? "could not be attached. Try that again, or detach it first" : "is still being attached");
    else if (site && !text_is_empty(reserved))
        address = claim_reserved(ctx, cluster, site, reserved);
    else if (site)
        address = claim_free(ctx, cluster, site, kind, address_in(addresses, kind, ADDRESS_ATTACHED));
    Id operation = address ? finish_change(ctx, cluster, "Attach", address) : 0;
    check_still_open(ctx, cluster, was_open);
    return db_end(ctx) ? operation : 0;
}

const char *network_detach_obstacle(Arena *arena, const Address *address) {
    if (!address)
        return "This cluster has no such address to detach.";
    if (address->state == ADDRESS_ATTACHING && !address->fault)
        return text_format(arena, "%s is still being attached. Wait for that to finish.", address->address);
    return address->kind == ADDRESS_PUBLIC && address->state == ADDRESS_ATTACHED && !address->reserved
               ? "A Floating address stays until a Reserved one takes its place."
               : NULL;
}

// A public address that answers is not detached here if the site has another. It goes once its successor answers (see
// `address_mark_attached`), so the login node is never without one.
static Id detach(Context *ctx, const Cluster *cluster, const CatalogSite *site, const Address *address) {
    const char *obstacle = network_detach_obstacle(ctx->arena, address);
    if (obstacle)
        return fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    bool needs_successor = address->kind == ADDRESS_PUBLIC && address->state == ADDRESS_ATTACHED;
    if (!needs_successor || !address_pool_take(ctx, site, ADDRESS_PUBLIC, cluster->project_id, cluster->id))
        db_run(ctx, "update addresses set state = 'detaching', fault = null where id = $1",
               PARAMS(DB_INT(address->id)));
    return finish_change(ctx, cluster, "Detach", address);
}

Id network_detach_address(Context *ctx, const Cluster *cluster, AddressKind kind) {
    AddressList addresses = {0};
    db_begin(ctx);
    const CatalogSite *site = begin_change(ctx, cluster, &addresses);
    bool was_open = security_groups_admit_ssh(ctx, cluster->id);
    Id operation = site ? detach(ctx, cluster, site, network_address_to_detach(addresses, kind)) : 0;
    check_still_open(ctx, cluster, was_open);
    return db_end(ctx) ? operation : 0;
}

Id network_apply(Context *ctx, const Cluster *cluster) {
    Id operation = 0;
    db_begin(ctx);
    if (cluster_lock_running(ctx, cluster->id, ADDRESSES) &&
        audit_record(ctx, cluster->project_id, "address.apply", cluster->name, NULL))
        operation = network_queue(ctx, cluster, "Attach the addresses again");
    return db_end(ctx) ? operation : 0;
}

static Id finish_group_change(Context *ctx, const Cluster *cluster, const SecurityGroup *group, const char *action) {
    audit_record(ctx, cluster->project_id, action, group->name, cluster->name);
    return firewall_change_cluster(ctx, cluster->project_id, cluster->id);
}

static Id attach_group(Context *ctx, const Cluster *cluster, const SecurityGroup *group) {
    if (security_groups_of_cluster(ctx, cluster->id).count >= CLUSTER_GROUP_LIMIT)
        return fail(ctx, ERROR_CONFLICT, "A cluster may have at most %d security groups", CLUSTER_GROUP_LIMIT);
    if (!db_change(ctx,
                   "insert into cluster_security_groups (cluster_id, group_id, name) values ($1, $2, $3)"
                   " on conflict do nothing",
                   PARAMS(DB_INT(cluster->id), DB_INT(group->id), group->name)))
        return fail_field(ctx, "name", "%s is attached already", group->name);
    return finish_group_change(ctx, cluster, group, "security_group.attach");
}

Id network_attach_group(Context *ctx, const Cluster *cluster, const char *name) {
    if (text_is_empty(name))
        return fail_field(ctx, "name", "Please select a Security Group");
    if (!db_exists(ctx, "select from security_groups where project_id = $1 and name = $2",
                   PARAMS(DB_INT(cluster->project_id), name)))
        return fail_field(ctx, "name", "This project has no security group named %s", name_quote(ctx->arena, name));
    Id operation = 0;
    db_begin(ctx);
    const SecurityGroup *group = security_group_find(ctx, cluster->project_id, name);
    if (group && security_group_lock(ctx, group) && cluster_lock_running(ctx, cluster->id, GROUPS))
        operation = attach_group(ctx, cluster, group);
    return db_end(ctx) ? operation : 0;
}

const char *network_detach_group_obstacle(Context *ctx, const Cluster *cluster, const SecurityGroup *group) {
    SecurityGroupList groups = security_groups_of_cluster(ctx, cluster->id);
    bool is_attached = false;
    bool keeps_ssh = false;
    Reach reach = reach_of_cluster(ctx, cluster->id);
    for (size_t i = 0; i < groups.count; i++) {
        is_attached = is_attached || groups.items[i].id == group->id;
        keeps_ssh = keeps_ssh ||
                    (groups.items[i].id != group->id && security_group_admits_ssh(ctx->arena, &groups.items[i], reach));
    }
    if (!is_attached)
        return text_format(ctx->arena, "%s is not attached to this cluster.", group->name);
    // A cluster that is shut out already keeps its last group all the same.
    if (keeps_ssh || (groups.count > 1 && !security_group_admits_ssh(ctx->arena, group, reach)))
        return NULL;
    return text_format(
        ctx->arena,
        "%s is the last group with port 22 that reaches this cluster. First attach another that has it, with %s.",
        group->name, reach_source_needed(reach));
}

static Id detach_group(Context *ctx, const Cluster *cluster, const SecurityGroup *group) {
    const char *obstacle = network_detach_group_obstacle(ctx, cluster, group);
    if (obstacle)
        return fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    db_run(ctx, "delete from cluster_security_groups where cluster_id = $1 and group_id = $2",
           PARAMS(DB_INT(cluster->id), DB_INT(group->id)));
    return finish_group_change(ctx, cluster, group, "security_group.detach");
}

Id network_detach_group(Context *ctx, const Cluster *cluster, const SecurityGroup *group) {
    Id operation = 0;
    db_begin(ctx);
    if (security_group_lock(ctx, group) && cluster_lock_running(ctx, cluster->id, GROUPS))
        operation = detach_group(ctx, cluster, group);
    return db_end(ctx) ? operation : 0;
}
