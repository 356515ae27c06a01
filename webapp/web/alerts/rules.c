#include "model/alerts/alert_channel.h"
#include "web/alerts/fields.h"
#include "web/alerts/routes.h"
#include "web/alerts/section.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {
    {.label = "Rule"},
    {.label = "Channels"},
    {.label = "Attached To", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

void page_show_rules(Request *request) {
    View *view = alerts_view(request, ALERTS_RULES);
    AlertRuleList rules = alert_rule_list(request->ctx, request->project->id);
    FOR_EACH (rule, rules) {
        View *row = alerts_add_rule(request->arena, view, rule);
        view_set_texts(row, "clusters", rule->clusters);
        view_set_flag(row, "of_project", rule->signal->of_project);
        view_set(row, "edit_url", alerts_action_url(request, ALERTS_RULES, rule->name, "edit"));
        view_set(row, "delete_url", alerts_action_url(request, ALERTS_RULES, rule->name, "delete"));
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - (request->project->role < ROLE_ADMIN), NULL);
    frame_send(request, "console/alerts/rules.cs", view);
}

static void add_signals(Request *request, View *view, const AlertRule *old) {
    View *field = field_add_sent(request, view, "signal");
    TextList measured = {0};
    for (const AlertSignal *signal = ALERT_SIGNALS; signal < ALERT_SIGNALS + ALERT_SIGNAL_COUNT; signal++) {
        if (old && old->signal != signal)
            continue;
        View *choice =
            field_add_choice(field, signal->name, text_equal(form_raw(&request->form, "signal"), signal->name));
        view_set(choice, "label", signal->title);
        view_set(choice, "meaning", signal->meaning);
        if (!signal->unit)
            continue;
        view_format(choice, "threshold", "The threshold is in %s, and is %d if you leave it empty.", signal->unit,
                    signal->usual);
        text_list_add(request->arena, &measured, signal->name);
    }
    view_set(view, "measured", text_join(request->arena, measured, " "));
}

static void send_form(Request *request, const AlertRule *old, const AlertRuleRequest *wanted) {
    View *view = dialog_view(request, NAV_ALERTS, alerts_url(request, ALERTS_RULES));
    fields_add(request, view, &ALERT_RULE_INPUT, old ? wanted : NULL);
    add_signals(request, view, old);
    View *field = field_add(request, view, "channels", NULL);

    AlertChannelList channels = alert_channel_list(request->ctx, request->project->id);
    FOR_EACH (channel, channels)
        view_set(field_add_choice(field, channel->name, text_list_has(wanted->channels, channel->name)), "label",
                 channel_kind_label(channel->kind));
    view_set(view, "title", old ? "Edit Alert Rule" : "Create Alert Rule");
    frame_send(request, "console/alerts/rule.cs", view);
}

static void save(Request *request, const AlertRule *old) {
    // A number that is emptied in the form goes back to its usual value.
    AlertRuleRequest wanted = alerts_rule_request(request_is_read(request) ? old : NULL);
    if (input_read(request, &ALERT_RULE_INPUT, &wanted) &&
        alert_rule_save(request->ctx, request->project->id, old, &wanted))
        respond_notice(request, alerts_url(request, ALERTS_RULES), "Saved the rule %s.", wanted.name);
    else
        send_form(request, old, &wanted);
}

void page_create_rule(Request *request) {
    save(request, NULL);
}

void page_edit_rule(Request *request) {
    const AlertRule *rule = alerts_rule_of(request);
    if (rule)
        save(request, rule);
}

void page_delete_rule(Request *request) {
    const AlertRule *rule = alerts_rule_of(request);
    const char *back = alerts_url(request, ALERTS_RULES);
    if (!rule)
        return;
    if (!request_is_read(request) && alert_rule_delete(request->ctx, rule))
        respond_notice(request, back, "Deleted the rule %s.", rule->name);
    else
        confirm_send(
            request, NAV_ALERTS, back,
            &(Confirmation){.title = "Delete Alert Rule",
                            .question = text_format(request->arena, "Delete %s?", rule->name),
                            .effect = "It is detached from every cluster, and its alerts end. The history stays.",
                            .button = "Delete",
                            .is_destructive = true});
}
