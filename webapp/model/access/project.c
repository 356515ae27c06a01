#include "model/access/project.h"

#include "model/access/audit.h"
#include "model/kit/name.h"
#include "model/network/security_group.h"

static const char *const ROLE_NAMES[] = {"viewer", "researcher", "admin", "operator"};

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

// Operators and others have a statement each. Postgres would plan a single one with that choice anew at every call.
ProjectList project_list(Context *ctx, const User *user) {
    Rows rows = user->is_operator
                    ? db_query(ctx, "select id, name, 'operator' as role from projects order by name", NO_PARAMS)
                    : db_query(ctx,
                               "select p.id, p.name, r.effective_role as role from projects p"
                               " join project_roles r on r.project_id = p.id where r.user_id = $1 order by p.name",
                               PARAMS(DB_INT(user->id)));
    ProjectList projects = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &projects) = project_from_row(row);
    return projects;
}

Project *project_among(Context *ctx, ProjectList projects, const char *name) {
    FOR_EACH (project, projects)
        if (text_equal(project->name, name))
            return project;
    fail(ctx, ERROR_NOT_FOUND, "There is no such project, or you are not in it");
    return NULL;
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
