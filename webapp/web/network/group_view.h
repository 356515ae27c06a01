// What the pages of one security group share.
#pragma once

#include "base/template.h"
#include "http/request.h"
#include "model/network/firewall.h"
#include "model/network/security_group.h"

// The pattern's {group}, and its rule {id}. `group` may be NULL.
const SecurityGroup *group_of_request(Request *request);
const SecurityRule *rule_of_request(Request *request, const SecurityGroup *group);

const char *group_list_url(const Request *request);
const char *group_url(const Request *request, const SecurityGroup *group, const char *rest);

// For the macros in macros/rules.cs. `query` follows each link to a rule's dialogs.
void group_add_rules(Request *request, View *view, const SecurityGroup *group, const char *query);
void group_add_rule_columns(Request *request, View *view);
void group_fill_firewall(Request *request, View *view, const Firewall *firewall);
