// The JSON calls. routes.c says what each takes and answers.
#include "model/catalog/site.h"
#include "model/network/cluster_network.h"
#include "web/kit/kit.h"
#include "web/network/fields.h"
#include "web/network/group_view.h"
#include "web/network/routes.h"

static const Address *address_of(Request *request) {
    return address_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

void call_list_addresses(Request *request) {
    AddressList addresses = address_list(request->ctx, request->project->id);
    REPLY_LIST(request, addresses);
}

void call_list_pools(Request *request) {
    SiteList sites = site_list(request->ctx);
    REPLY_LIST(request, sites);
}

void call_get_address(Request *request) {
    REPLY(request, address_of(request));
}

void call_reserve_new_address(Request *request) {
    OneText site = {0};
    if (input_read(request, &SITE_INPUT, &site))
        REPLY(request, address_reserve_new(request->ctx, request->project->id, site.text));
}

void call_reserve_address(Request *request) {
    const Address *address = address_of(request);
    if (address && address_reserve(request->ctx, address))
        call_get_address(request);
}

void call_release_address(Request *request) {
    const Address *address = address_of(request);
    reply_done(request, address && address_release(request->ctx, address));
}

void call_get_network(Request *request) {
    REPLY(request, request->cluster);
}

void call_attach_public_address(Request *request) {
    OneText reserved = {0};
    if (input_read(request, &ADDRESS_INPUT, &reserved))
        reply_queued(request, network_attach_address(request->ctx, request->cluster, ADDRESS_PUBLIC, reserved.text),
                     NULL);
}

void call_attach_vpc_address(Request *request) {
    reply_queued(request, network_attach_address(request->ctx, request->cluster, ADDRESS_VPC, NULL), NULL);
}

void call_detach_address(Request *request) {
    AddressKind kind = text_ends_with(request->path, "/vpc-ip") ? ADDRESS_VPC : ADDRESS_PUBLIC;
    reply_queued(request, network_detach_address(request->ctx, request->cluster, kind), NULL);
}

void call_apply_addresses(Request *request) {
    reply_queued(request, network_apply(request->ctx, request->cluster), NULL);
}

void call_attach_group(Request *request) {
    OneText name = {0};
    if (input_read(request, &GROUP_NAME_INPUT, &name))
        reply_queued(request, network_attach_group(request->ctx, request->cluster, name.text), NULL);
}

void call_detach_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (group)
        reply_queued(request, network_detach_group(request->ctx, request->cluster, group), NULL);
}

void call_list_groups(Request *request) {
    SecurityGroupList groups = security_group_list(request->ctx, request->project->id);
    REPLY_LIST(request, groups);
}

void call_create_group(Request *request) {
    SecurityGroupRequest wanted = {0};
    input_read(request, &SECURITY_GROUP_INPUT, &wanted);
    REPLY(request, security_group_create(request->ctx, request->project->id, &wanted));
}

void call_get_group(Request *request) {
    REPLY(request, group_of_request(request));
}

void call_delete_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    reply_done(request, group && security_group_delete(request->ctx, group));
}

void call_apply_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (group && security_group_apply(request->ctx, group))
        REPLY(request, group);
}

void call_add_security_rule(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    SecurityRuleText text = {0};
    if (!group)
        return;
    input_read(request, &SECURITY_RULE_INPUT, &text);
    REPLY(request, security_group_add_rule(request->ctx, group, &text));
}

void call_change_security_rule(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    const SecurityRule *rule = rule_of_request(request, group);
    SecurityRuleText text = {0};
    if (rule && input_read(request, &SOURCE_INPUT, &text))
        REPLY(request, security_group_set_source(request->ctx, group, rule, text.source));
}

void call_remove_security_rule(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    const SecurityRule *rule = rule_of_request(request, group);
    reply_done(request, rule && security_group_remove_rule(request->ctx, group, rule));
}
