// Projects, as one user sees them.
#pragma once

#include "model/access/user.h"

// Each role may do all that the ones before it may.
typedef enum {
    ROLE_VIEWER,
    ROLE_RESEARCHER,
    ROLE_ADMIN,
    ROLE_OPERATOR,
} Role;

typedef struct {
    Id id;
    const char *name;
    Role role; // of the user who looked it up
} Project;

typedef LIST_OF(Project) ProjectList;

// "viewer", "researcher", "admin", "operator".
const char *role_name(Role role);

// A sentence for whoever chooses it.
const char *role_meaning(Role role);

// -1 for any other word.
int role_named(const char *name);

ProjectList project_list(Context *ctx, const User *user);

// Fails with ERROR_NOT_FOUND in the same words whether the project is missing or closed to the user.
Project *project_among(Context *ctx, ProjectList projects, const char *name);

// Fails with ERROR_FORBIDDEN.
bool project_require_role(Context *ctx, const Project *project, Role role);

// Makes a project with its security group `ssh`. Field: "name".
Id project_create(Context *ctx, const char *name);
