// A project's addresses, and a cluster's addresses and security groups.
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/network/cluster_network.h"
#include "model/network/firewall.h"

#define ADDRESS_API PROJECT_API "/addresses/{id}"

static json_t *address_to_json(const Address *address) {
    return json_pack("{s:I, s:s, s:s, s:b, s:s, s:s, s:s?, s:b, s:s?, s:o}", "id", (json_int_t)address->id, "address",
                     address->address, "kind", address_kind_name(address->kind), "reserved", address->reserved, "site",
                     address->site, "state", address_state_name(address->state), "cluster", address->cluster, "answers",
                     address_answers(address), "fault", address->fault, "created_at", json_time(address->created_at));
}

static json_t *addresses_to_json(AddressList addresses) {
    json_t *items = json_array();
    for (size_t i = 0; i < addresses.count; i++)
        json_array_append_new(items, address_to_json(&addresses.items[i]));
    return items;
}

static const Address *address_of(Request *request) {
    return address_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

static void reply_with_address(Request *request, int status, const Address *address) {
    if (address)
        reply(request, status, address_to_json(address));
}

static void list_addresses(Request *request) {
    reply_list(request, addresses_to_json(address_list(request->ctx, request->project->id)));
}

static void list_pools(Request *request) {
    Arena *arena = request->arena;
    SiteList sites = site_list(request->ctx);
    json_t *items = json_array();
    for (const CatalogSite *site = sites.items; site && site < sites.items + sites.count; site++)
        json_array_append_new(items,
                              json_pack("{s:s, s:o, s:o}", "site", site->name, "public_addresses",
                                        json_texts(address_pool_ranges(arena, site, ADDRESS_PUBLIC)), "vpc_ranges",
                                        json_texts(address_pool_ranges(arena, site, ADDRESS_VPC))));
    reply_list(request, items);
}

static void get_address(Request *request) {
    reply_with_address(request, 200, address_of(request));
}

static void reserve_new(Request *request) {
    Input input = input_of(request);
    const char *site = input_text(&input, "site");
    if (input_finish(&input))
        reply_with_address(request, 201, address_reserve_new(request->ctx, request->project->id, site));
}

static void reserve(Request *request) {
    const Address *address = address_of(request);
    Input input = input_of(request);
    if (address && input_finish(&input) && address_reserve(request->ctx, address))
        get_address(request);
}

static void release(Request *request) {
    const Address *address = address_of(request);
    if (address && address_release(request->ctx, address))
        reply_done(request);
}

static json_t *logins_to_json(Context *ctx, const Cluster *cluster) {
    LoginAddressList logins = network_login_addresses(ctx, cluster, "root");
    json_t *items = json_array();
    for (size_t i = 0; i < logins.count; i++)
        json_array_append_new(items, json_pack("{s:s, s:s, s:i, s:s}", "label", logins.items[i].label, "host",
                                               logins.items[i].host, "port", cluster->ssh_port, "command",
                                               logins.items[i].command));
    return items;
}

static void get_network(Request *request) {
    Context *ctx = request->ctx;
    const Cluster *cluster = request->cluster;
    SecurityGroupList groups = security_groups_of_cluster(ctx, cluster->id);
    TextList names = {0};
    for (size_t i = 0; i < groups.count; i++)
        text_list_add(request->arena, &names, groups.items[i].name);
    reply(request, 200,
          json_pack("{s:o, s:o, s:o, s:s}", "addresses", addresses_to_json(addresses_of_cluster(ctx, cluster->id)),
                    "ssh", logins_to_json(ctx, cluster), "security_groups", json_texts(names), "rules",
                    firewall_state_name(firewall_of_cluster(ctx, cluster->id).state)));
}

static void accept_change(Request *request, Id operation_id) {
    reply_accepted(request, operation_id, json_object());
}

static AddressKind kind_of(const Request *request) {
    return text_ends_with(request->path, "/vpc-ip") ? ADDRESS_VPC : ADDRESS_PUBLIC;
}

static void attach_address(Request *request) {
    Input input = input_of(request);
    const char *reserved = kind_of(request) == ADDRESS_PUBLIC ? input_text(&input, "address") : NULL;
    if (input_finish(&input))
        accept_change(request, network_attach_address(request->ctx, request->cluster, kind_of(request), reserved));
}

static void detach_address(Request *request) {
    accept_change(request, network_detach_address(request->ctx, request->cluster, kind_of(request)));
}

static void apply_addresses(Request *request) {
    Input input = input_of(request);
    if (input_finish(&input))
        accept_change(request, network_apply(request->ctx, request->cluster));
}

static void attach_group(Request *request) {
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    if (input_finish(&input))
        accept_change(request, network_attach_group(request->ctx, request->cluster, name));
}

static void detach_group(Request *request) {
    const SecurityGroup *group =
        security_group_find(request->ctx, request->project->id, request_parameter(request, "group"));
    if (group)
        accept_change(request, network_detach_group(request->ctx, request->cluster, group));
}

const Route api_network_routes[] = {
    {"GET", PROJECT_API "/addresses", list_addresses, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/addresses", reserve_new, ACCESS_ADMIN, 0},
    {"GET", PROJECT_API "/address-pools", list_pools, ACCESS_VIEWER, 0},
    {"GET", ADDRESS_API, get_address, ACCESS_VIEWER, 0},
    {"POST", ADDRESS_API "/reserve", reserve, ACCESS_ADMIN, 0},
    {"DELETE", ADDRESS_API, release, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_API "/network", get_network, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/network/public-ip", attach_address, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API "/network/public-ip", detach_address, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/network/vpc-ip", attach_address, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API "/network/vpc-ip", detach_address, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/network/apply", apply_addresses, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_API "/security-groups", attach_group, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API "/security-groups/{group}", detach_group, ACCESS_ADMIN, 0},
    {0},
};
