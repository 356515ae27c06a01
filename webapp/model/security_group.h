// Who may reach a cluster's login node.
#pragma once

#include "base/context.h"

typedef struct {
    Id id;
    const char *protocol; // "tcp", "udp", "icmp" or "any"
    int first_port;
    int last_port;
    const char *source; // CIDR
} SecurityRule;

typedef LIST_OF(SecurityRule) SecurityRuleList;

typedef struct {
    Id id; // 0 for a group that was deleted after the cluster ended
    const char *name;
    const char *description;
    SecurityRuleList rules;
    bool allows_ssh; // a rule lets TCP 22 in
} SecurityGroup;

typedef LIST_OF(SecurityGroup) SecurityGroupList;

SecurityGroupList security_group_list(Context *ctx, Id project_id);
SecurityGroupList security_groups_of_cluster(Context *ctx, Id cluster_id);

// The group `ssh` that every project starts with.
bool security_group_create_ssh(Context *ctx, Id project_id);
