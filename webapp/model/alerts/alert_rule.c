#include "model/alerts/alert_rule.h"

#include "model/access/audit.h"
#include "model/alerts/alert.h"
#include "model/kit/name.h"

static AlertRuleList read_rules(Context *ctx, Id project_id, const char *name) {
    Rows rows = db_query(ctx,
                         "select r.*, array(select c.name from alert_rule_channels join alert_channels c"
                         "   on c.id = channel_id where rule_id = r.id order by 1) as channels,"
                         "  array(select c.name from alert_attachments join clusters c on c.id = cluster_id"
                         "   where rule_id = r.id and c.status <> 'deleted' order by 1) as clusters"
                         " from alert_rules r where project_id = $1 and ($2::text is null or name = $2) order by id",
                         PARAMS(DB_INT(project_id), name));
    AlertRuleList rules = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &rules) = (AlertRule){
            .id = row_int(row, "id"),
            .project_id = project_id,
            .name = row_text(row, "name"),
            .signal = alert_signal_named(row_text(row, "signal")),
            .threshold = (int)row_int(row, "threshold"),
            .duration_minutes = (int)row_int(row, "duration_minutes"),
            .channels = row_texts(row, "channels"),
            .clusters = row_texts(row, "clusters"),
        };
    }
    return rules;
}

AlertRuleList alert_rule_list(Context *ctx, Id project_id) {
    return read_rules(ctx, project_id, NULL);
}

const AlertRule *alert_rule_find(Context *ctx, Id project_id, const char *name) {
    AlertRuleList rules = read_rules(ctx, project_id, text_or(name, ""));
    if (!rules.count)
        fail(ctx, ERROR_NOT_FOUND, "This project has no such alert rule");
    return rules.items;
}

const char *alert_rule_describe(Arena *arena, const AlertRule *rule) {
    const AlertSignal *signal = rule->signal;
    return text_format(arena, "%s%s%s", signal->title,
                       signal->unit ? text_format(arena, ": %d %s", rule->threshold, signal->unit) : "",
                       rule->duration_minutes ? text_format(arena, ", for %d min", rule->duration_minutes) : "");
}

// Gives the threshold to store, which is 0 for none.
static int64_t check_condition(Context *ctx, const AlertRule *old, const AlertRuleRequest *request) {
    if (request->duration_minutes < 0 || request->duration_minutes > ALERT_DURATION_LIMIT)
        fail_field(ctx, "duration_minutes", "Duration must be a whole number of minutes from 0 to %d",
                   ALERT_DURATION_LIMIT);
    const AlertSignal *signal = alert_signal_named(request->signal);
    if (!signal) {
        TextList names = {0};
        for (size_t i = 0; i < ALERT_SIGNAL_COUNT; i++)
            text_list_add(ctx->arena, &names, ALERT_SIGNALS[i].name);
        fail_field(ctx, "signal", "Choose one of: %s", text_join(ctx->arena, names, ", "));
    } else if (old && old->signal != signal) {
        fail_field(ctx, "signal", "A rule keeps its signal. Create another rule");
    } else if (request->threshold == THRESHOLD_UNSET) {
        return signal->usual;
    } else if (!signal->unit) {
        fail_field(ctx, "threshold", "This signal has no threshold");
    } else if (request->threshold < 1 || request->threshold > signal->most) {
        fail_field(ctx, "threshold", "Threshold must be a whole number from 1 to %d %s", signal->most, signal->unit);
    }
    return request->threshold;
}

static void check_names(Context *ctx, Id project_id, const AlertRule *old, const AlertRuleRequest *request) {
    if (name_check(ctx, "name", "Rule name", request->name) && !(old && text_equal(old->name, request->name)) &&
        read_rules(ctx, project_id, request->name).count)
        fail_field(ctx, "name", "There is already a rule named %s", request->name);
    TextList known = db_texts(ctx, "select name from alert_channels where project_id = $1", PARAMS(DB_INT(project_id)));
    FOR_EACH_TEXT (channel, request->channels)
        if (!text_list_has(known, channel))
            fail_field(ctx, "channels", "This project has no channel %s", name_quote(ctx->arena, channel));
    if (!old && alert_rule_list(ctx, project_id).count >= ALERT_RULES_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A project may have at most %d alert rules", ALERT_RULES_LIMIT);
}

static void store(Context *ctx, Id project_id, const AlertRule *old, const AlertRuleRequest *request,
                  int64_t threshold) {
    Id id = db_int(ctx,
                   old ? "update alert_rules set name = $2, signal = $3, threshold = $4, duration_minutes = $5"
                         " where id = $1 returning id"
                       : "insert into alert_rules (project_id, name, signal, threshold, duration_minutes)"
                         " values ($1, $2, $3, $4, $5) returning id",
                   PARAMS(DB_INT(old ? old->id : project_id), request->name, request->signal, DB_ID(threshold),
                          DB_INT(request->duration_minutes)));
    db_run(ctx, "update alerts set rule = $2 where rule_id = $1 and ended_at is null",
           PARAMS(DB_INT(id), request->name));
    db_run(ctx, "delete from alert_rule_channels where rule_id = $1", PARAMS(DB_INT(id)));
    db_run(
        ctx,
        "insert into alert_rule_channels select r.id, c.id from alert_rules r join alert_channels c using (project_id)"
        " where r.id = $1 and c.name = any($2)",
        PARAMS(DB_INT(id), db_array(ctx->arena, request->channels)));
}

const AlertRule *alert_rule_save(Context *ctx, Id project_id, const AlertRule *old, const AlertRuleRequest *request) {
    db_begin(ctx);
    alert_lock(ctx, project_id);
    check_names(ctx, project_id, old, request);
    int64_t threshold = check_condition(ctx, old, request);
    const AlertRule *rule = NULL;
    if (!failed(ctx)) {
        store(ctx, project_id, old, request, threshold);
        rule = alert_rule_find(ctx, project_id, request->name);
    }
    if (rule)
        audit_record(ctx, project_id, old ? "alert_rule.update" : "alert_rule.create", rule->name,
                     text_format(ctx->arena, "%s; channels: %s", alert_rule_describe(ctx->arena, rule),
                                 text_or(text_join(ctx->arena, rule->channels, ", "), "none")));
    return db_end(ctx) ? rule : NULL;
}

bool alert_rule_delete(Context *ctx, const AlertRule *rule) {
    db_begin(ctx);
    alert_lock(ctx, rule->project_id);
    alert_end_all(ctx, rule->project_id, rule->id, 0, "Rule deleted");
    db_run(ctx, "delete from alert_rules where id = $1", PARAMS(DB_INT(rule->id)));
    audit_record(ctx, rule->project_id, "alert_rule.delete", rule->name, NULL);
    return db_end(ctx);
}

static void attach(Context *ctx, const Cluster *cluster, const char *name) {
    const AlertRule *rule = read_rules(ctx, cluster->project_id, name).items;
    if (!rule)
        fail_field(ctx, "rules", "This project has no alert rule %s", name_quote(ctx->arena, name));
    else if (rule->signal->of_project)
        fail_field(ctx, "rules", "%s concerns the whole project, and works without being attached", name);
    else if (db_change(ctx, "insert into alert_attachments values ($1, $2) on conflict do nothing",
                       PARAMS(DB_INT(rule->id), DB_INT(cluster->id))))
        audit_record(ctx, cluster->project_id, "cluster.attach_alert", cluster->name, name);
}

bool alert_rule_attach(Context *ctx, const Cluster *cluster, TextList names) {
    if (cluster->status >= STATUS_TERMINATING)
        return fail(ctx, ERROR_CONFLICT, "A cluster that is %s takes no alerts", status_info(cluster->status)->label);
    if (!names.count || names.count > ALERT_RULES_LIMIT)
        return fail_field(ctx, "rules", "Select from 1 to %d alerts", ALERT_RULES_LIMIT);
    db_begin(ctx);
    alert_lock(ctx, cluster->project_id);
    FOR_EACH_TEXT (name, names)
        attach(ctx, cluster, text_or(name, ""));
    return db_end(ctx);
}

bool alert_rule_detach(Context *ctx, const Cluster *cluster, const AlertRule *rule) {
    db_begin(ctx);
    alert_lock(ctx, rule->project_id);
    if (db_change(ctx, "delete from alert_attachments where rule_id = $1 and cluster_id = $2",
                  PARAMS(DB_INT(rule->id), DB_INT(cluster->id)))) {
        alert_end_all(ctx, rule->project_id, rule->id, cluster->id, "Rule detached");
        audit_record(ctx, rule->project_id, "cluster.detach_alert", cluster->name, rule->name);
    }
    return db_end(ctx);
}
