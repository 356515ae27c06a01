#include "model/security_group.h"

#include "db/db.h"

enum {
    SSH_PORT = 22
};

#define RULE_COLUMNS "r.id as rule_id, r.protocol, r.first_port, r.last_port, r.source"

static bool lets_ssh_in(const SecurityRule *rule) {
    bool tcp = text_equal(rule->protocol, "tcp") || text_equal(rule->protocol, "any");
    return tcp && rule->first_port <= SSH_PORT && rule->last_port >= SSH_PORT;
}

// The rows are one for each rule, with those of a group together.
static SecurityGroupList read_groups(Context *ctx, const char *sql, Id id) {
    Rows rows = db_query(ctx, sql, PARAMS(DB_INT(id)));
    SecurityGroupList groups = {0};
    SecurityGroup *group = NULL;
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        if (!group || !text_equal(group->name, row_text(row, "name"))) {
            group = LIST_PUSH(ctx->arena, &groups);
            *group = (SecurityGroup){
                .id = row_int(row, "id"), .name = row_text(row, "name"), .description = row_text(row, "description")};
        }
        if (row_is_null(row, "rule_id"))
            continue;
        SecurityRule *rule = LIST_PUSH(ctx->arena, &group->rules);
        *rule = (SecurityRule){
            .id = row_int(row, "rule_id"),
            .protocol = row_text(row, "protocol"),
            .first_port = (int)row_int(row, "first_port"),
            .last_port = (int)row_int(row, "last_port"),
            .source = row_text(row, "source"),
        };
        group->allows_ssh = group->allows_ssh || lets_ssh_in(rule);
    }
    return groups;
}

SecurityGroupList security_group_list(Context *ctx, Id project_id) {
    return read_groups(ctx,
                       "select g.id, g.name, g.description, " RULE_COLUMNS " from security_groups g"
                       " left join security_rules r on r.group_id = g.id where g.project_id = $1 order by g.name, r.id",
                       project_id);
}

SecurityGroupList security_groups_of_cluster(Context *ctx, Id cluster_id) {
    return read_groups(
        ctx,
        "select g.id, c.name, g.description, " RULE_COLUMNS " from cluster_security_groups c"
        " left join security_groups g on g.id = c.group_id left join security_rules r on r.group_id = g.id"
        " where c.cluster_id = $1 order by c.name, r.id",
        cluster_id);
}

bool security_group_create_ssh(Context *ctx, Id project_id) {
    return db_run(ctx,
                  "with made as (insert into security_groups (project_id, name, description)"
                  "  values ($1, 'ssh', 'SSH from anywhere') returning id)"
                  " insert into security_rules (group_id, protocol, first_port, last_port, source)"
                  " select id, 'tcp', 22, 22, source from made, unnest('{0.0.0.0/0,::/0}'::cidr[]) source",
                  PARAMS(DB_INT(project_id)));
}
