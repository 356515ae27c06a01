#include "model/network/security_group.h"

#include "db/db.h"
#include "model/access/audit.h"
#include "model/kit/name.h"
#include "model/network/firewall.h"

#define GROUP_COLUMNS                                                                                                  \
    "g.id, g.project_id, g.description, r.id as rule_id, r.protocol, r.first_port, r.last_port, r.source,"             \
    " array(select k.name from cluster_security_groups u join clusters k on k.id = u.cluster_id"                       \
    "  where u.group_id = g.id and k.status not in ('terminated', 'deleted') order by k.name) as clusters"
#define PROJECTS_GROUPS                                                                                                \
    "select g.name, " GROUP_COLUMNS " from security_groups g left join security_rules r on r.group_id = g.id"          \
    " where g.project_id = $1"

// The rows are one for each rule, with those of a group together.
static SecurityGroupList read_groups(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    SecurityGroupList groups = {0};
    SecurityGroup *group = NULL;
    FOR_EACH_ROW (row, rows) {
        if (!group || !text_equal(group->name, row_text(row, "name"))) {
            group = LIST_PUSH(ctx->arena, &groups);
            *group = (SecurityGroup){.id = row_int(row, "id"),
                                     .project_id = row_int(row, "project_id"),
                                     .name = row_text(row, "name"),
                                     .description = row_text(row, "description"),
                                     .clusters = row_texts(row, "clusters")};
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
        group->allows_ssh = group->allows_ssh || security_rule_allows_ssh(rule);
    }
    return groups;
}

SecurityGroupList security_group_list(Context *ctx, Id project_id) {
    return read_groups(ctx, PROJECTS_GROUPS " order by g.name, r.id", PARAMS(DB_INT(project_id)));
}

SecurityGroupList security_groups_of_cluster(Context *ctx, Id cluster_id) {
    return read_groups(
        ctx,
        "select c.name, " GROUP_COLUMNS " from cluster_security_groups c"
        " left join security_groups g on g.id = c.group_id left join security_rules r on r.group_id = g.id"
        " where c.cluster_id = $1 order by c.name, r.id",
        PARAMS(DB_INT(cluster_id)));
}

static SecurityRuleList rules_of_groups(Arena *arena, SecurityGroupList groups) {
    SecurityRuleList rules = {0};
    FOR_EACH (group, groups)
        for (size_t i = 0; i < group->rules.count; i++)
            *LIST_PUSH(arena, &rules) = group->rules.items[i];
    return rules;
}

SecurityRuleList security_rules_of_cluster(Context *ctx, Id cluster_id) {
    SecurityRuleList rules = rules_of_groups(ctx->arena, security_groups_of_cluster(ctx, cluster_id));
    security_rules_add_operators(ctx, &rules);
    return rules;
}

bool security_group_admits_ssh(Arena *arena, const SecurityGroup *group, Reach reach) {
    FOR_EACH (rule, group->rules)
        if (reach_admits_ssh(arena, reach, rule))
            return true;
    return false;
}

bool security_groups_admit_ssh(Context *ctx, Id cluster_id) {
    SecurityGroup all = {.rules = rules_of_groups(ctx->arena, security_groups_of_cluster(ctx, cluster_id))};
    return security_group_admits_ssh(ctx->arena, &all, reach_of_cluster(ctx, cluster_id));
}

SecurityGroup *security_group_find(Context *ctx, Id project_id, const char *name) {
    SecurityGroupList groups =
        read_groups(ctx, PROJECTS_GROUPS " and g.name = $2 order by r.id", PARAMS(DB_INT(project_id), name));
    if (!groups.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such security group in this project");
    return groups.items;
}

const SecurityRule *security_group_rule(Context *ctx, const SecurityGroup *group, Id id) {
    for (size_t i = 0; i < group->rules.count; i++)
        if (group->rules.items[i].id == id)
            return &group->rules.items[i];
    fail(ctx, ERROR_NOT_FOUND, "There is no such rule in this security group");
    return NULL;
}

SecurityGroup *security_group_create(Context *ctx, Id project_id, const SecurityGroupRequest *wanted) {
    const char *name = wanted->name;
    name_check(ctx, "name", "Group name", name);
    if (failed(ctx))
        return NULL;
    db_begin(ctx);
    db_lock(ctx, text_format(ctx->arena, "security groups of %s", DB_INT(project_id)));
    if (db_int(ctx, "select count(*) from security_groups where project_id = $1", PARAMS(DB_INT(project_id))) >=
        SECURITY_GROUP_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A project may have at most %d security groups", SECURITY_GROUP_LIMIT);
    else if (!db_change(ctx,
                        "insert into security_groups (project_id, name, description) values ($1, $2, $3)"
                        " on conflict do nothing",
                        PARAMS(DB_INT(project_id), name, text_or(wanted->description, ""))))
        fail_field(ctx, "name", "There is already a security group named %s", name);
    audit_record(ctx, project_id, "security_group.create", name, NULL);
    return db_end(ctx) ? security_group_find(ctx, project_id, name) : NULL;
}

bool security_group_create_ssh(Context *ctx, Id project_id) {
    return db_run(ctx,
                  "with made as (insert into security_groups (project_id, name, description)"
                  "  values ($1, 'ssh', 'SSH from anywhere') returning id)"
                  " insert into security_rules (group_id, protocol, first_port, last_port, source)"
                  " select id, 'tcp', 22, 22, source from made, unnest('{0.0.0.0/0,::/0}'::cidr[]) source",
                  PARAMS(DB_INT(project_id)));
}

// A request that attaches this group has either committed by now, and its cluster is seen, or waits for this change.
const SecurityGroup *security_group_lock(Context *ctx, const SecurityGroup *group) {
    if (db_exists(ctx, "select from security_groups where id = $1 for update", PARAMS(DB_INT(group->id))))
        return security_group_find(ctx, group->project_id, group->name);
    fail(ctx, ERROR_NOT_FOUND, "This security group has been deleted");
    return NULL;
}

const char *security_group_delete_obstacle(Arena *arena, const SecurityGroup *group) {
    if (!group->clusters.count)
        return NULL;
    return text_format(arena, "It cannot be deleted while these clusters use it: %s",
                       text_join(arena, group->clusters, ", "));
}

bool security_group_delete(Context *ctx, const SecurityGroup *group) {
    db_begin(ctx);
    group = security_group_lock(ctx, group);
    const char *obstacle = group ? security_group_delete_obstacle(ctx->arena, group) : NULL;
    if (obstacle) {
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    } else if (group) {
        db_run(ctx, "delete from security_groups where id = $1", PARAMS(DB_INT(group->id)));
        audit_record(ctx, group->project_id, "security_group.delete", group->name, NULL);
    }
    return db_end(ctx);
}

static void insert_rule(Context *ctx, const SecurityGroup *group, SecurityRule *rule) {
    rule->id = db_int(
        ctx,
        "insert into security_rules (group_id, protocol, first_port, last_port, source) values ($1, $2, $3, $4, $5)"
        " on conflict do nothing returning id",
        PARAMS(DB_INT(group->id), rule->protocol, DB_INT(rule->first_port), DB_INT(rule->last_port), rule->source));
    const char *described = security_rule_describe(ctx->arena, rule);
    if (!rule->id)
        fail_field(ctx, "source", "The group already allows %s", described);
    else if (firewall_change(ctx, group->id))
        audit_record(ctx, group->project_id, "security_group.add_rule", group->name, described);
}

const SecurityRule *security_group_add_rule(Context *ctx, const SecurityGroup *group, const SecurityRuleText *text) {
    SecurityRule *rule = ARENA_NEW(ctx->arena, SecurityRule);
    if (!security_rule_parse(ctx, text, rule))
        return NULL;
    db_begin(ctx);
    group = security_group_lock(ctx, group);
    if (group && group->rules.count >= SECURITY_RULE_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A security group may have at most %d rules", SECURITY_RULE_LIMIT);
    else if (group)
        insert_rule(ctx, group, rule);
    return db_end(ctx) ? rule : NULL;
}

// `successor` takes the rule's place, and may be NULL.
static bool would_shut_out(Context *ctx, Id cluster_id, Reach reach, const SecurityRule *rule,
                           const SecurityRule *successor) {
    if (!reach_admits_ssh(ctx->arena, reach, rule) || (successor && reach_admits_ssh(ctx->arena, reach, successor)))
        return false;
    SecurityRuleList others = rules_of_groups(ctx->arena, security_groups_of_cluster(ctx, cluster_id));
    FOR_EACH (other, others)
        if (other->id != rule->id && reach_admits_ssh(ctx->arena, reach, other))
            return false;
    return true;
}

static const char *last_rule_obstacle(Context *ctx, const SecurityGroup *group, const SecurityRule *rule,
                                      const SecurityRule *successor) {
    if (!security_rule_allows_ssh(rule))
        return NULL;
    FirewallList firewalls = firewall_list(ctx, group->id);
    TextList stranded = {0};
    const char *needed = NULL;
    FOR_EACH (firewall, firewalls) {
        Reach reach = reach_of_cluster(ctx, firewall->cluster_id);
        if (!would_shut_out(ctx, firewall->cluster_id, reach, rule, successor))
            continue;
        text_list_add(ctx->arena, &stranded, firewall->cluster);
        needed = text_or(needed, reach_source_needed(reach));
    }
    if (!stranded.count)
        return NULL;
    return text_format(ctx->arena, "This is the last rule that lets SSH in to %s. %s needs a rule for port 22 with %s.",
                       text_join(ctx->arena, stranded, ", "), stranded.items[0], needed);
}

const char *security_group_remove_obstacle(Context *ctx, const SecurityGroup *group, const SecurityRule *rule) {
    return last_rule_obstacle(ctx, group, rule, NULL);
}

bool security_group_remove_rule(Context *ctx, const SecurityGroup *group, const SecurityRule *rule) {
    db_begin(ctx);
    group = security_group_lock(ctx, group);
    // `firewall_change` locks the clusters before the check. Otherwise two requests could each remove one of a
    // cluster's last two SSH rules, from different groups, each counting on the other rule.
    if (group && security_group_rule(ctx, group, rule->id) && firewall_change(ctx, group->id)) {
        const char *obstacle = security_group_remove_obstacle(ctx, group, rule);
        if (obstacle)
            fail(ctx, ERROR_CONFLICT, "%s", obstacle);
        db_run(ctx, "delete from security_rules where id = $1", PARAMS(DB_INT(rule->id)));
        audit_record(ctx, group->project_id, "security_group.remove_rule", group->name,
                     security_rule_describe(ctx->arena, rule));
    }
    return db_end(ctx);
}

static void update_source(Context *ctx, const SecurityGroup *group, const SecurityRule *old, const SecurityRule *new) {
    const char *described = security_rule_describe(ctx->arena, new);
    // This locks the clusters before the check, as for a removal.
    if (!firewall_change(ctx, group->id))
        return;
    const char *obstacle = last_rule_obstacle(ctx, group, old, new);
    if (obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    else if (!db_change(
                 ctx,
                 "update security_rules r set source = $2 where id = $1 and not exists (select from security_rules"
                 "  where (group_id, protocol, first_port, last_port, source)"
                 "   = (r.group_id, r.protocol, r.first_port, r.last_port, $2::cidr))",
                 PARAMS(DB_INT(old->id), new->source)))
        fail_field(ctx, "source", "The group already allows %s", described);
    else
        audit_record(ctx, group->project_id, "security_group.change_rule", group->name,
                     text_format(ctx->arena, "%s, in place of %s", described, old->source));
}

const SecurityRule *security_group_set_source(Context *ctx, const SecurityGroup *group, const SecurityRule *rule,
                                              const char *source) {
    SecurityRule parsed;
    if (!security_rule_parse(ctx, &(SecurityRuleText){.protocol = "any", .source = source}, &parsed))
        return NULL;
    SecurityRule *changed = ARENA_NEW(ctx->arena, SecurityRule);
    *changed = *rule;
    changed->source = parsed.source;
    db_begin(ctx);
    if ((group = security_group_lock(ctx, group)) && (rule = security_group_rule(ctx, group, rule->id)))
        update_source(ctx, group, rule, changed);
    return db_end(ctx) ? changed : NULL;
}

bool security_group_apply(Context *ctx, const SecurityGroup *group) {
    db_begin(ctx);
    if (security_group_lock(ctx, group) && firewall_change(ctx, group->id))
        audit_record(ctx, group->project_id, "security_group.apply", group->name, NULL);
    return db_end(ctx);
}

TextList security_group_names_of_cluster(Context *ctx, Id cluster_id) {
    SecurityGroupList groups = security_groups_of_cluster(ctx, cluster_id);
    TextList names = {0};
    FOR_EACH (group, groups)
        text_list_add(ctx->arena, &names, group->name);
    return names;
}
