// Who is in a project, and as what. Operators are in every project without being listed.
#pragma once

#include "model/access/revocation.h"

typedef struct {
    Id user_id;
    const char *name;
    Role role;              // the higher of the one given by hand and the one from groups
    const char *group_role; // NULL where no group gives one
    bool is_by_hand;
    const char *state; // as `person_state` gives it
    bool is_operator;
    bool is_invited_here; // the project may make them a new link
} ProjectRole;

typedef LIST_OF(ProjectRole) ProjectRoleList;

ProjectRoleList project_role_list(Context *ctx, const Project *project);

// Fails with ERROR_NOT_FOUND.
const ProjectRole *project_role_find(Context *ctx, const Project *project, const char *name);

// Adds somebody who has an account. Fields: "name", "role".
const ProjectRole *project_role_add(Context *ctx, const Project *project, const char *name, const char *role);

// Makes an account that is in this project alone, and gives its one-time link. It may take over one that nobody has
// used and that leads nowhere, as a removed invitation leaves. Fields: "name", "role".
const char *project_role_invite(Context *ctx, const Project *project, const char *name, const char *role);

// Replaces that link. Fails with ERROR_FORBIDDEN for anybody who is not `is_invited_here`.
const char *project_role_renew_link(Context *ctx, const Project *project, const ProjectRole *person);

// The next two fail with ERROR_CONFLICT rather than take the project's last admin, unless an operator asks.

// Sets the role that is given by hand, which cannot be below the one from groups. Field: "role".
bool project_role_change(Context *ctx, const Project *project, const ProjectRole *person, const char *role,
                         Revocation *revocation);

// Their clusters stay. A link that the project made for them ends. A role from groups stays too, and
// somebody who has no other is refused with ERROR_CONFLICT.
bool project_role_remove(Context *ctx, const Project *project, const ProjectRole *person, Revocation *revocation);
