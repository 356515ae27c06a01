#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/alerts/alert_rule.h"

#define RULE_API PROJECT_API "/alert-rules/{rule}"

static json_t *rule_to_json(const AlertRule *rule) {
    return json_pack("{s:s, s:s, s:o, s:s?, s:i, s:o, s:o}", "name", rule->name, "signal", rule->signal->name,
                     "threshold", json_int_or_null(rule->threshold), "unit", rule->signal->unit, "duration_minutes",
                     rule->duration_minutes, "channels", json_texts(rule->channels), "clusters",
                     json_texts(rule->clusters));
}

static const AlertRule *rule_of(Request *request) {
    return alert_rule_find(request->ctx, request->project->id, request_parameter(request, "rule"));
}

static void list_rules(Request *request) {
    AlertRuleList rules = alert_rule_list(request->ctx, request->project->id);
    json_t *items = json_array();
    for (size_t i = 0; i < rules.count; i++)
        if (!request->cluster || text_list_has(rules.items[i].clusters, request->cluster->name))
            json_array_append_new(items, rule_to_json(&rules.items[i]));
    reply_list(request, items);
}

static void get_rule(Request *request) {
    const AlertRule *rule = rule_of(request);
    if (rule)
        reply(request, 200, rule_to_json(rule));
}

// What a change leaves out stays as it is.
static void save(Request *request, const AlertRule *old) {
    Input input = input_of(request);
    AlertRuleRequest wanted = {
        .name = input_text(&input, "name"),
        .signal = input_text(&input, "signal"),
        .threshold = input_int(&input, "threshold", old && old->threshold ? old->threshold : THRESHOLD_UNSET),
        .duration_minutes = input_int(&input, "duration_minutes", old ? old->duration_minutes : 0),
        .channels = input_texts(&input, "channels"),
    };
    if (old) {
        wanted.name = text_or(wanted.name, old->name);
        wanted.signal = text_or(wanted.signal, old->signal->name);
        wanted.channels = input_has(&input, "channels") ? wanted.channels : old->channels;
    }
    input_finish(&input);
    const AlertRule *rule = alert_rule_save(request->ctx, request->project->id, old, &wanted);
    if (rule)
        reply(request, old ? 200 : 201, rule_to_json(rule));
}

static void create_rule(Request *request) {
    save(request, NULL);
}

static void change_rule(Request *request) {
    const AlertRule *rule = rule_of(request);
    if (rule)
        save(request, rule);
}

static void delete_rule(Request *request) {
    const AlertRule *rule = rule_of(request);
    if (rule && alert_rule_delete(request->ctx, rule))
        reply_done(request);
}

static void attach_rules(Request *request) {
    Input input = input_of(request);
    TextList names = input_texts(&input, "rules");
    if (input_finish(&input) && alert_rule_attach(request->ctx, request->cluster, names))
        list_rules(request);
}

static void detach_rule(Request *request) {
    const AlertRule *rule = rule_of(request);
    if (rule && alert_rule_detach(request->ctx, request->cluster, rule))
        reply_done(request);
}

const Route api_alert_rule_routes[] = {
    {"GET", PROJECT_API "/alert-rules", list_rules, ACCESS_VIEWER, 0},
    {"POST", PROJECT_API "/alert-rules", create_rule, ACCESS_ADMIN, 0},
    {"GET", RULE_API, get_rule, ACCESS_VIEWER, 0},
    {"PATCH", RULE_API, change_rule, ACCESS_ADMIN, 0},
    {"DELETE", RULE_API, delete_rule, ACCESS_ADMIN, 0},
    {"GET", CLUSTER_API "/alert-rules", list_rules, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/alert-rules", attach_rules, ACCESS_ADMIN, 0},
    {"DELETE", CLUSTER_API "/alert-rules/{rule}", detach_rule, ACCESS_ADMIN, 0},
    {0},
};
