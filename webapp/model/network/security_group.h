// Who may reach a cluster's login node.
#pragma once

#include "model/network/ssh_reach.h"

enum {
    SECURITY_GROUP_LIMIT = 100, // in a project
    SECURITY_RULE_LIMIT = 60,   // in a group
    SECURITY_DESCRIPTION_LIMIT = 200
};

typedef struct {
    Id id; // 0 for a group that was deleted after the cluster ended
    Id project_id;
    const char *name;
    const char *description;
    SecurityRuleList rules;
    bool allows_ssh;   // a rule lets TCP 22 in
    TextList clusters; // that use it and have not ended
} SecurityGroup;

typedef LIST_OF(SecurityGroup) SecurityGroupList;

typedef struct {
    const char *name;
    const char *description;
} SecurityGroupRequest;

SecurityGroupList security_group_list(Context *ctx, Id project_id);
SecurityGroupList security_groups_of_cluster(Context *ctx, Id cluster_id);
TextList security_group_names_of_cluster(Context *ctx, Id cluster_id);

// What its login node lets in: the rules of all its groups, and SSH from the operator's ranges.
SecurityRuleList security_rules_of_cluster(Context *ctx, Id cluster_id);

// Whether one of its rules for port 22 can reach such a login node.
bool security_group_admits_ssh(Arena *arena, const SecurityGroup *group, Reach reach);

// The same for all the cluster's groups.
bool security_groups_admit_ssh(Context *ctx, Id cluster_id);

// Both fail with ERROR_NOT_FOUND.
SecurityGroup *security_group_find(Context *ctx, Id project_id, const char *name);
const SecurityRule *security_group_rule(Context *ctx, const SecurityGroup *group, Id id);

// It has no rules yet. Fields: "name", "description" (which may be empty).
SecurityGroup *security_group_create(Context *ctx, Id project_id, const SecurityGroupRequest *wanted);

// The group `ssh` that every project starts with.
bool security_group_create_ssh(Context *ctx, Id project_id);

// Why it cannot be deleted now, or NULL.
const char *security_group_delete_obstacle(Arena *arena, const SecurityGroup *group);
bool security_group_delete(Context *ctx, const SecurityGroup *group);

// Reads the group afresh, and holds it until the transaction ends. Take this lock before a cluster's.
const SecurityGroup *security_group_lock(Context *ctx, const SecurityGroup *group);

// The next four send the rules on their way to every live cluster that uses the group; see firewall.h.

// Fields as for `security_rule_parse`.
const SecurityRule *security_group_add_rule(Context *ctx, const SecurityGroup *group, const SecurityRuleText *text);
bool security_group_remove_rule(Context *ctx, const SecurityGroup *group, const SecurityRule *rule);
const SecurityRule *security_group_set_source(Context *ctx, const SecurityGroup *group, const SecurityRule *rule,
                                              const char *source);
bool security_group_apply(Context *ctx, const SecurityGroup *group);

// Why the rule cannot be removed now, or NULL: it is the last for port 22 that can reach some live cluster.
const char *security_group_remove_obstacle(Context *ctx, const SecurityGroup *group, const SecurityRule *rule);
