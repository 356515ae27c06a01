#include "model/access/project_role.h"

#include "model/access/audit.h"
#include "model/access/people.h"
#include "model/kit/name.h"

#define SELECT_ROLES                                                                                                   \
    "select " USER_COLUMNS ", u.disabled_at, r.role, r.group_role, r.effective_role,"                                  \
    " u.invited_to = r.project_id as is_invited_here"                                                                  \
    " from project_roles r join users u on u.id = r.user_id where r.project_id = $1"
#define THE_ROLE " where project_id = $1 and user_id = (select id from users where name = $2)"

static ProjectRoleList read_roles(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    ProjectRoleList roles = {0};
    FOR_EACH_ROW (row, rows) {
        Person person = {.user = *user_from_row(row), .is_disabled = !row_is_null(row, "disabled_at")};
        *LIST_PUSH(ctx->arena, &roles) = (ProjectRole){.user_id = person.user.id,
                                                       .name = person.user.name,
                                                       .role = (Role)role_named(row_text(row, "effective_role")),
                                                       .group_role = row_text(row, "group_role"),
                                                       .is_by_hand = !row_is_null(row, "role"),
                                                       .state = person_state(&person),
                                                       .is_operator = person.user.is_operator,
                                                       .is_invited_here = row_bool(row, "is_invited_here")};
    }
    return roles;
}

ProjectRoleList project_role_list(Context *ctx, const Project *project) {
    return read_roles(ctx, SELECT_ROLES " order by u.name", PARAMS(DB_INT(project->id)));
}

const ProjectRole *project_role_find(Context *ctx, const Project *project, const char *name) {
    ProjectRoleList roles = read_roles(ctx, SELECT_ROLES " and u.name = lower($2)", PARAMS(DB_INT(project->id), name));
    if (!roles.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such person in this project");
    return roles.items;
}

// As it is stored; NULL after a failure.
static const char *check_role(Context *ctx, const char *text) {
    int role = role_named(text_lower(ctx->arena, text_or(text, "")));
    if (role >= 0 && role != ROLE_OPERATOR)
        return role_name((Role)role);
    fail_field(ctx, "role", "The role is viewer, researcher or admin");
    return NULL;
}

static void grant(Context *ctx, const Project *project, const Person *person, const char *role) {
    const char *obstacle = person_grant_obstacle(ctx->arena, person, project->id);
    if (obstacle)
        fail_field(ctx, "name", "%s", obstacle);
    else if (!db_change(
                 ctx,
                 "insert into project_roles (project_id, user_id, role) values ($1, $2, $3) on conflict do nothing",
                 PARAMS(DB_INT(project->id), DB_INT(person->user.id), role)))
        fail_field(ctx, "name", "%s is already in this project", person->user.name);
    audit_record(ctx, project->id, "project.add_person", person->user.name, role);
}

const ProjectRole *project_role_add(Context *ctx, const Project *project, const char *name, const char *role) {
    name = text_lower(ctx->arena, text_or(name, ""));
    role = check_role(ctx, role);
    if (name_check(ctx, "name", "User name", name) &&
        !db_exists(ctx, "select from users where name = $1", PARAMS(name)))
        fail_field(ctx, "name", "Nobody is named %s. Check the spelling, or invite them as a new person.", name);
    db_begin(ctx);
    const Person *person = failed(ctx) ? NULL : person_lock(ctx, name);
    if (person)
        grant(ctx, project, person, role);
    return db_end(ctx) ? project_role_find(ctx, project, name) : NULL;
}

// An operator's link binds the person to no project.
static const char *make_link(Context *ctx, const Project *project, const Person *person) {
    const char *link = password_link_create(ctx, &person->user);
    if (project->role < ROLE_OPERATOR)
        db_run(ctx, "update users set invited_to = $2 where id = $1",
               PARAMS(DB_INT(person->user.id), DB_INT(project->id)));
    audit_record(ctx, project->id, "project.invite", person->user.name, NULL);
    return link;
}

static const Person *lock_unused_account(Context *ctx, const Project *project, const char *name) {
    db_run(ctx, "select from users where name = lower($1) for no key update", PARAMS(name));
    bool is_unused =
        db_exists(ctx,
                  "select from users u where name = lower($1) and password_hash is null and sso_subject is null"
                  " and not is_operator and disabled_at is null"
                  " and not exists (select from project_roles where user_id = u.id)"
                  " and not exists (select from password_links where user_id = u.id)"
                  " and not exists (select from api_tokens where user_id = u.id)"
                  " and not exists (select from ssh_keys where owner_id = u.id)"
                  " and not exists (select from members m join clusters c on c.id = m.cluster_id"
                  "  where m.user_id = u.id and c.project_id <> $2)",
                  PARAMS(name, DB_INT(project->id)));
    return is_unused ? person_find(ctx, name) : NULL;
}

const char *project_role_invite(Context *ctx, const Project *project, const char *name, const char *role) {
    role = check_role(ctx, role);
    db_begin(ctx);
    const Person *person = lock_unused_account(ctx, project, name);
    person = person ? person : person_create(ctx, name, false);
    if (person)
        grant(ctx, project, person, role);
    const char *link = person ? make_link(ctx, project, person) : NULL;
    return db_end(ctx) ? link : NULL;
}

const char *project_role_renew_link(Context *ctx, const Project *project, const ProjectRole *person) {
    const char *link = NULL;
    db_begin(ctx);
    const Person *locked = person_lock(ctx, person->name);
    if (locked && locked->invited_to == project->id)
        link = make_link(ctx, project, locked);
    else
        fail(ctx, ERROR_FORBIDDEN,
             "A project can renew only an invitation of its own that is still open. Operators make other links, under "
             "People.");
    return db_end(ctx) ? link : NULL;
}

bool project_role_change(Context *ctx, const Project *project, const ProjectRole *person, const char *role,
                         Revocation *revocation) {
    role = check_role(ctx, role);
    if (failed(ctx))
        return false;
    if (role_named(role) < role_named(person->group_role))
        return fail_field(ctx, "role", "A group gives %s the role %s. An operator can change that under Single Sign-On",
                          person->name, person->group_role);
    revocation_begin(ctx, revocation, person->user_id, project->id);
    if (db_change(ctx, "update project_roles set role = $3" THE_ROLE " and role is distinct from $3",
                  PARAMS(DB_INT(project->id), person->name, role)))
        audit_record(ctx, project->id, "project.change_role", person->name,
                     text_format(ctx->arena, "%s to %s", role_name(person->role), role));
    revocation_require_admin(ctx, revocation, project);
    return revocation_end(ctx, revocation);
}

bool project_role_remove(Context *ctx, const Project *project, const ProjectRole *person, Revocation *revocation) {
    DbParams both = PARAMS(DB_INT(project->id), person->name);
    if (!person->is_by_hand)
        return fail(
            ctx, ERROR_CONFLICT,
            "%s is in this project through a group. Take them out of it at the provider, or have an operator remove its mapping.",
            person->name);
    revocation_begin(ctx, revocation, person->user_id, project->id);
    db_run(ctx,
           "with freed as (update users set invited_to = null where invited_to = $1 and name = $2 returning id)"
           " delete from password_links where user_id in (select id from freed)",
           both);
    if (db_change(ctx, "delete from project_roles" THE_ROLE " and group_role is null", both) ||
        db_change(ctx, "update project_roles set role = null" THE_ROLE, both))
        audit_record(ctx, project->id, "project.remove_person", person->name, role_name(person->role));
    revocation_require_admin(ctx, revocation, project);
    return revocation_end(ctx, revocation);
}
