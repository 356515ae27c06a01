#include "web/network/fields.h"

#include "model/catalog/site.h"
#include "model/kit/name.h"
#include "model/network/address_pool.h"
#include "model/network/cluster_network.h"
#include "model/network/firewall.h"
#include "model/network/security_group.h"
#include "web/kit/kit.h"

const Shape SITE_INPUT = ONE_TEXT("site", .flags = FIELD_REQUIRED);

const Shape ADDRESS_INPUT = ONE_TEXT("address");

const Shape GROUP_NAME_INPUT = ONE_TEXT("name", .flags = FIELD_REQUIRED);

static const Field SECURITY_GROUP_INPUT_FIELDS[] = {
    {"name", IN(SecurityGroupRequest, name), .flags = FIELD_REQUIRED, .most = NAME_LIMIT},
    {"description", IN(SecurityGroupRequest, description), .most = SECURITY_DESCRIPTION_LIMIT, .label = "Description",
     .about = "Up to 200 characters. You add its rules next."},
    {0},
};
const Shape SECURITY_GROUP_INPUT = {INPUT("SecurityGroupRequest", SecurityGroupRequest),
                                    .fields = SECURITY_GROUP_INPUT_FIELDS};

static const Field SOURCE_INPUT_FIELDS[] = {
    {"source", IN(SecurityRuleText, source), .flags = FIELD_REQUIRED, .most = RULE_TEXT_LIMIT,
     .about = "Such as `192.0.2.7` or `2001:db8::/32`."},
    {0},
};
const Shape SOURCE_INPUT = {INPUT(NULL, SecurityRuleText), .fields = SOURCE_INPUT_FIELDS};

static const Field SECURITY_RULE_INPUT_FIELDS[] = {
    {"protocol", IN(SecurityRuleText, protocol), .flags = FIELD_REQUIRED, .choices = "tcp|udp|icmp|any"},
    {"ports", IN(SecurityRuleText, ports), .flags = FIELD_OR_NUMBER,
     .about = "For tcp and udp. Such as `22`, `8000-8100` or `all`."},
    {.type = FIELD_PART, .shape = &SOURCE_INPUT},
    {0},
};
const Shape SECURITY_RULE_INPUT = {INPUT("SecurityRuleRequest", SecurityRuleText),
                                   .fields = SECURITY_RULE_INPUT_FIELDS};

static void complete_address(Request *request, const void *item, json_t *answer) {
    (void)request;
    const Address *address = item;
    JSON_SET(answer, "{ss ss sb}", "kind", address_kind_name(address->kind), "state",
             address_state_name(address->state), "answers", address_answers(address));
}

static const Field ADDRESS_ANSWER_FIELDS[] = {
    {"id", IN(Address, id)},
    {"address", IN(Address, address)},
    {"kind", COMPUTED(FIELD_TEXT), .choices = "public|vpc"},
    {"reserved", IN(Address, reserved)},
    {"site", IN(Address, site)},
    {"state", COMPUTED(FIELD_TEXT), .choices = "idle|attaching|attached|detaching"},
    {"cluster", IN(Address, cluster), .flags = FIELD_NULLABLE},
    {"answers", COMPUTED(FIELD_FLAG), .about = "It answered when it was last attached."},
    {"fault", IN(Address, fault), .flags = FIELD_NULLABLE,
     .about = "Why the last attempt to attach or detach it failed."},
    {"created_at", AS(FIELD_TIME, Address, created_at)},
    {0},
};
const Shape ADDRESS_ANSWER = {ANSWER("Address", Address), .complete = complete_address,
                              .fields = ADDRESS_ANSWER_FIELDS};

static void complete_address_pool(Request *request, const void *item, json_t *answer) {
    JSON_SET(answer, "{so so}", "public_addresses",
             json_texts(address_pool_ranges(request->arena, item, ADDRESS_PUBLIC)), "vpc_ranges",
             json_texts(address_pool_ranges(request->arena, item, ADDRESS_VPC)));
}

static const Field ADDRESS_POOL_ANSWER_FIELDS[] = {
    {"site", IN(CatalogSite, name)},
    {"public_addresses", COMPUTED(FIELD_TEXTS)},
    {"vpc_ranges", COMPUTED(FIELD_TEXTS)},
    {0},
};
const Shape ADDRESS_POOL_ANSWER = {ANSWER("AddressPool", CatalogSite), .complete = complete_address_pool,
                                   .fields = ADDRESS_POOL_ANSWER_FIELDS};

static void complete_login_address(Request *request, const void *item, json_t *answer) {
    (void)item;
    JSON_SET(answer, "{si}", "port", request->cluster->ssh_port);
}

static const Field LOGIN_ADDRESS_ANSWER_FIELDS[] = {
    {"label", IN(LoginAddress, label)},
    {"host", IN(LoginAddress, host)},
    {"port", COMPUTED(FIELD_NUMBER)},
    {"command", IN(LoginAddress, command)},
    {0},
};
static const Shape LOGIN_ADDRESS_ANSWER = {ANSWER(NULL, LoginAddress), .complete = complete_login_address,
                                           .fields = LOGIN_ADDRESS_ANSWER_FIELDS};

static void complete_network(Request *request, const void *item, json_t *answer) {
    Context *ctx = request->ctx;
    const Cluster *cluster = item;
    AddressList addresses = addresses_of_cluster(ctx, cluster->id);
    LoginAddressList logins = network_login_addresses(ctx, cluster, "root");
    JSON_SET(answer, "{so so}", "addresses", JSON_OF_LIST(request, &ADDRESS_ANSWER, addresses), "ssh",
             JSON_OF_LIST(request, &LOGIN_ADDRESS_ANSWER, logins));
    JSON_SET(answer, "{so ss}", "security_groups", json_texts(security_group_names_of_cluster(ctx, cluster->id)),
             "rules", firewall_state_name(firewall_of_cluster(ctx, cluster->id).state));
}

static const Field NETWORK_ANSWER_FIELDS[] = {
    {"addresses", COMPUTED(FIELD_OBJECTS), .shape = &ADDRESS_ANSWER},
    {"ssh", COMPUTED(FIELD_OBJECTS), .shape = &LOGIN_ADDRESS_ANSWER,
     .about = "Each address that answers, the cluster's `ssh.host` first."},
    {"security_groups", COMPUTED(FIELD_TEXTS)},
    {"rules", COMPUTED(FIELD_TEXT), .choices = "unopened|applying|applied|failed"},
    {0},
};
const Shape NETWORK_ANSWER = {ANSWER("ClusterNetwork", Cluster), .complete = complete_network,
                              .fields = NETWORK_ANSWER_FIELDS};

static const Field SECURITY_RULE_ANSWER_FIELDS[] = {
    {"id", IN(SecurityRule, id)},
    {"protocol", IN(SecurityRule, protocol), .choices = "tcp|udp|icmp|any"},
    {"first_port", IN(SecurityRule, first_port)},
    {"last_port", IN(SecurityRule, last_port)},
    {"source", IN(SecurityRule, source), .about = "Such as `192.0.2.0/24`."},
    {0},
};
const Shape SECURITY_RULE_ANSWER = {ANSWER("SecurityRule", SecurityRule), .fields = SECURITY_RULE_ANSWER_FIELDS};

static void complete_firewall(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "rules", firewall_state_name(((const Firewall *)item)->state));
}

static const Field FIREWALL_ANSWER_FIELDS[] = {
    {"name", IN(Firewall, cluster)},
    {"rules", COMPUTED(FIELD_TEXT), .choices = "unopened|applying|applied|failed"},
    {"operation", IN(Firewall, operation_id), .flags = FIELD_NULL_IF_ZERO},
    {0},
};
static const Shape FIREWALL_ANSWER = {ANSWER("SecurityGroupUse", Firewall), .complete = complete_firewall,
                                      .fields = FIREWALL_ANSWER_FIELDS};

static void complete_security_group(Request *request, const void *item, json_t *answer) {
    const SecurityGroup *group = item;
    FirewallList firewalls = group->clusters.count ? firewall_list(request->ctx, group->id) : (FirewallList){0};
    JSON_SET(answer, "{so}", "clusters", JSON_OF_LIST(request, &FIREWALL_ANSWER, firewalls));
}

static const Field SECURITY_GROUP_ANSWER_FIELDS[] = {
    {"name", IN(SecurityGroup, name)},
    {"description", IN(SecurityGroup, description)},
    {"allows_ssh", IN(SecurityGroup, allows_ssh)},
    {"rules", AS(FIELD_OBJECTS, SecurityGroup, rules), .shape = &SECURITY_RULE_ANSWER},
    {"clusters", COMPUTED(FIELD_OBJECTS), .shape = &FIREWALL_ANSWER},
    {0},
};
const Shape SECURITY_GROUP_ANSWER = {ANSWER("SecurityGroup", SecurityGroup), .complete = complete_security_group,
                                     .fields = SECURITY_GROUP_ANSWER_FIELDS};
