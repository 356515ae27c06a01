#include "model/access/group_mapping.h"

#include "base/settings.h"
#include "model/access/audit.h"
#include "model/kit/name.h"

// $1 is the setting oidc_issuer: an earlier provider's groups mean nothing to today's mappings.
#define IS_IN_GROUP                                                                                                    \
    "rtrim(u.sso_issuer, '/') = rtrim($1, '/') and (m.group_name = '*' or m.group_name = any(u.sso_groups))"

#define SELECT_MAPPINGS                                                                                                \
    "select m.*, p.name as project, (select count(*) from users u where " IS_IN_GROUP ") as people"                    \
    " from group_mappings m left join projects p on p.id = m.project_id"

static GroupMappingList read_mappings(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    GroupMappingList mappings = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &mappings) = (GroupMapping){.id = row_int(row, "id"),
                                                           .group = row_text(row, "group_name"),
                                                           .project = row_text(row, "project"),
                                                           .role = (Role)role_named(row_text(row, "role")),
                                                           .people = row_int(row, "people")};
    return mappings;
}

GroupMappingList group_mapping_list(Context *ctx) {
    return read_mappings(ctx, SELECT_MAPPINGS " order by m.group_name, p.name nulls first",
                         PARAMS(ctx->settings->oidc_issuer));
}

const GroupMapping *group_mapping_find(Context *ctx, Id id) {
    GroupMappingList mappings =
        read_mappings(ctx, SELECT_MAPPINGS " where m.id = $2", PARAMS(ctx->settings->oidc_issuer, DB_INT(id)));
    if (!mappings.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such mapping");
    return mappings.items;
}

bool group_mappings_give_role(Context *ctx, TextList groups) {
    return db_exists(ctx, "select from group_mappings where group_name = '*' or group_name = any($1)",
                     PARAMS(db_array(ctx->arena, groups)));
}

static void set_group_role(Context *ctx, Row change) {
    const char *project = row_text(change, "project_id");
    const char *user = row_text(change, "user_id");
    const char *role = row_text(change, "wanted");
    if (role) {
        db_run(ctx,
               "insert into project_roles (project_id, user_id, group_role) values ($1, $2, $3)"
               " on conflict (user_id, project_id) do update set group_role = $3",
               PARAMS(project, user, role));
    } else {
        db_run(ctx, "delete from project_roles where project_id = $1 and user_id = $2 and role is null",
               PARAMS(project, user));
        db_run(ctx, "update project_roles set group_role = null where project_id = $1 and user_id = $2",
               PARAMS(project, user));
    }
    audit_record(
        ctx, row_int(change, "project_id"), "project.group_role", row_text(change, "name"),
        text_format(ctx->arena, "%s to %s", text_or(row_text(change, "group_role"), "none"), text_or(role, "none")));
}

// Writes only the differences between the roles that groups give now and those stored, so each audit entry is a real
// change. `is_operator = operator_by_group` leaves out operators who were made by hand: no group demotes them.
bool group_mappings_apply(Context *ctx, Id user_id) {
    DbParams params = PARAMS(ctx->settings->oidc_issuer, DB_ID(user_id));
    // min() picks the highest role, because admin, researcher and viewer happen to be in alphabetical order.
    Rows changes = db_query(ctx,
                            "with wanted as (select u.id as user_id, m.project_id, min(m.role) as wanted"
                            "  from users u join group_mappings m on " IS_IN_GROUP
                            "  where u.id = coalesce($2, u.id) and m.project_id is not null group by 1, 2)"
                            " select user_id, project_id, u.name, wanted, group_role"
                            " from wanted full join project_roles using (user_id, project_id)"
                            " join users u on u.id = user_id"
                            " where u.id = coalesce($2, u.id) and wanted is distinct from group_role order by 1, 2",
                            params);
    for (size_t i = 0; i < changes.count; i++)
        set_group_role(ctx, rows_at(changes, i));
    changes = db_query(ctx,
                       "update users u set is_operator = not is_operator, operator_by_group = not is_operator"
                       " where u.id = coalesce($2, u.id) and is_operator = operator_by_group and is_operator <>"
                       "  exists (select from group_mappings m where m.role = 'operator' and " IS_IN_GROUP ")"
                       " returning name, is_operator",
                       params);
    FOR_EACH_ROW (row, changes)
        audit_record(ctx, 0, row_bool(row, "is_operator") ? "user.promote" : "user.demote", row_text(row, "name"),
                     "operator, by group");
    return !failed(ctx);
}

// The project's id; 0 for the operator's role, and after a failure.
static Id check_target(Context *ctx, const char *group, int role, const char *project) {
    if (role < 0)
        return fail_field(ctx, "role", "The role is viewer, researcher, admin or operator");
    if (role == ROLE_OPERATOR && text_equal(group, "*"))
        return fail_field(ctx, "group", "Name a group: not everybody may be an operator");
    if (role == ROLE_OPERATOR && !text_is_empty(project))
        return fail_field(ctx, "project", "Operators are in every project, so choose none");
    if (role == ROLE_OPERATOR)
        return 0;
    if (text_is_empty(project))
        return fail_field(ctx, "project", "This role needs a project");
    Id id = db_int(ctx, "select id from projects where name = lower($1)", PARAMS(project));
    return id ? id : fail_field(ctx, "project", "There is no project %s", name_quote(ctx->arena, project));
}

static void record_and_apply(Context *ctx, const char *action, const GroupMapping *mapping) {
    const char *role = role_name(mapping->role);
    audit_record(ctx, 0, action, mapping->group,
                 mapping->project ? text_format(ctx->arena, "%s of %s", role, mapping->project) : role);
    group_mappings_apply(ctx, 0);
}

const GroupMapping *group_mapping_add(Context *ctx, const char *group, const char *role, const char *project) {
    role = text_lower(ctx->arena, text_or(role, ""));
    label_check(ctx, "group", "Group", group, OIDC_TEXT_LIMIT);
    Id project_id = check_target(ctx, group, role_named(role), project);
    if (failed(ctx))
        return NULL;
    Revocation revocation = {.is_unattended = true}; // it applies a change of the provider too
    revocation_begin(ctx, &revocation, 0, 0);
    if (db_int(ctx, "select count(*) from group_mappings", NO_PARAMS) >= GROUP_MAPPING_LIMIT)
        fail(ctx, ERROR_CONFLICT, "There may be at most %d mappings", GROUP_MAPPING_LIMIT);
    Id id = db_int(ctx,
                   "insert into group_mappings (group_name, project_id, role) values ($1, $2, $3)"
                   " on conflict do nothing returning id",
                   PARAMS(group, DB_ID(project_id), role));
    if (!id)
        fail_field(ctx, "group", "This group already has a role there. Remove that mapping first");
    const GroupMapping *mapping = failed(ctx) ? NULL : group_mapping_find(ctx, id);
    if (mapping)
        record_and_apply(ctx, "group_mapping.add", mapping);
    return revocation_end(ctx, &revocation) ? mapping : NULL;
}

bool group_mapping_remove(Context *ctx, const GroupMapping *mapping, Revocation *revocation) {
    revocation_begin(ctx, revocation, 0, 0);
    if (db_change(ctx, "delete from group_mappings where id = $1", PARAMS(DB_INT(mapping->id))))
        record_and_apply(ctx, "group_mapping.remove", mapping);
    return revocation_end(ctx, revocation);
}
