#include "model/project.h"

#include "model/audit.h"
#include "model/name.h"
#include "model/security_group.h"

static const char *const ROLE_NAMES[] = {"viewer", "researcher", "admin", "operator"};

#define VISIBLE_PROJECTS                                                                                               \
    "select p.id, p.name, case when $2 then 'operator' else r.effective_role end as role from projects p"              \
    " left join project_roles r on r.project_id = p.id and r.user_id = $1 where ($2 or r.user_id is not null)"

const char *role_name(Role role) {
    return ROLE_NAMES[role];
}

const char *role_meaning(Role role) {
    static const char *const MEANINGS[] = {
        [ROLE_VIEWER] = "Reads the project.",
        [ROLE_RESEARCHER] = "Also manages their own keys, and controls and reads the output of their own jobs.",
        [ROLE_ADMIN] = "Does everything in the project.",
        [ROLE_OPERATOR] = "Does everything in every project, and manages machines, credit and people.",
    };
    return MEANINGS[role];
}

int role_named(const char *name) {
    return text_index(name, ROLE_NAMES, COUNT_OF(ROLE_NAMES));
}

static Project project_from_row(Row row) {
    return (Project){
        .id = row_int(row, "id"),
        .name = row_text(row, "name"),
        .role = (Role)role_named(row_text(row, "role")),
    };
}

Project *project_find(Context *ctx, const User *user, const char *name) {
    Row row;
    if (!db_find(ctx, VISIBLE_PROJECTS " and p.name = $3", PARAMS(DB_INT(user->id), DB_BOOL(user->is_operator), name),
                 &row)) {
        fail(ctx, ERROR_NOT_FOUND, "There is no such project, or you are not in it");
        return NULL;
    }
    Project *project = ARENA_NEW(ctx->arena, Project);
    *project = project_from_row(row);
    return project;
}

ProjectList project_list(Context *ctx, const User *user) {
    Rows rows =
        db_query(ctx, VISIBLE_PROJECTS " order by p.name", PARAMS(DB_INT(user->id), DB_BOOL(user->is_operator)));
    ProjectList projects = {0};
    for (size_t i = 0; i < rows.count; i++)
        *LIST_PUSH(ctx->arena, &projects) = project_from_row(rows_at(rows, i));
    return projects;
}

bool project_require_role(Context *ctx, const Project *project, Role role) {
    return project->role >= role || fail(ctx, ERROR_FORBIDDEN, "This needs the %s role; yours in this project is %s",
                                         role_name(role), role_name(project->role));
}

Id project_create(Context *ctx, const char *name) {
    if (!name_check(ctx, "name", "Project name", name))
        return 0;
    db_begin(ctx);
    Id id = db_int(ctx, "insert into projects (name) values ($1) on conflict do nothing returning id", PARAMS(name));
    if (id) {
        security_group_create_ssh(ctx, id);
        audit_record(ctx, id, "project.create", name, NULL);
    } else {
        fail_field(ctx, "name", "There is already a project named %s", name);
    }
    return db_end(ctx) ? id : 0;
}
