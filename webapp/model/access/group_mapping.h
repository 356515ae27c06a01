// Which of the provider's groups gives which role. Roles from groups are kept apart from those given by hand.
#pragma once

#include "model/access/revocation.h"
#include "oidc/id_token.h"

enum {
    GROUP_MAPPING_LIMIT = 1000
};

typedef struct {
    Id id;
    const char *group;   // "*" is everybody whom the provider signs in
    const char *project; // NULL for the operator's role
    Role role;
    int64_t people; // who were in the group at their last sign-in
} GroupMapping;

typedef LIST_OF(GroupMapping) GroupMappingList;

GroupMappingList group_mapping_list(Context *ctx);

// Fails with ERROR_NOT_FOUND.
const GroupMapping *group_mapping_find(Context *ctx, Id id);

// Both take effect at once, by the groups of each person's last sign-in. Fields: "group", "role", "project".
const GroupMapping *group_mapping_add(Context *ctx, const char *group, const char *role, const char *project);
bool group_mapping_remove(Context *ctx, const GroupMapping *mapping, Revocation *revocation);

// It needs `roles_lock`.
bool group_mappings_give_role(Context *ctx, TextList groups);

// Gives and takes the roles that come from groups, and records each change. A `user_id` of 0 is everybody.
// It belongs inside a revocation.
bool group_mappings_apply(Context *ctx, Id user_id);
