// A cluster's Alerts tab.
#include "web/clusters/tab.h"
#include "web/alerts/fields.h"
#include "web/alerts/routes.h"
#include "web/alerts/section.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {{.label = "Rule"}, {.label = "Channels"}, {.label = "Actions", .style = "center"}};

Handler page_show_alerts_tab;

void page_show_alerts_tab(Request *request) {
    Listing listing;
    View *view = listing_from_query(request, ALERTS_PAGE_SIZE, &listing) ? tab_view(request, "alerts") : NULL;
    if (!view)
        return;
    bool may_change = request->project->role >= ROLE_ADMIN;
    AlertRuleList rules = alert_rule_list(request->ctx, request->project->id);
    FOR_EACH (rule, rules)
        if (text_list_has(rule->clusters, request->cluster->name))
            view_set(alerts_add_rule(request->arena, view, rule), "detach_url",
                     url_in_cluster(request, "/alert-rules/%s/detach", rule->name));
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    if (alerts_add(request, view, "firing", true, &(Listing){.limit = LISTING_SIZE_LIMIT}) > LISTING_SIZE_LIMIT)
        view_set(view, "more_url", alerts_url(request, ALERTS_FIRING));
    alerts_add_silence_card(request, view);
    int64_t ended = alerts_add(request, view, "history", false, &listing);
    if (table_redirect_past_end(request, &listing, ended))
        return;
    table_add_pager(request, view, &listing, ended);
    view_set(view, "attach_url", may_change ? url_in_cluster(request, "/attach-alerts") : NULL);
    view_set(view, "rules_url", alerts_url(request, ALERTS_RULES));
    frame_send(request, "console/alerts/tab.cs", view);
}

void page_attach_rules(Request *request) {
    AttachmentRequest wanted = {0};
    if (input_read(request, &ATTACHMENT_INPUT, &wanted) &&
        alert_rule_attach(request->ctx, request->cluster, wanted.rules)) {
        respond_notice(request, url_in_cluster(request, "/alerts"), "Attached %s.",
                       text_count(request->arena, (int64_t)wanted.rules.count, "alert"));
        return;
    }
    View *view = dialog_view(request, NAV_CLUSTERS, url_in_cluster(request, "/alerts"));
    View *field = field_add(request, view, "rules", NULL);
    AlertRuleList rules = alert_rule_list(request->ctx, request->project->id);
    bool offers_any = false;
    FOR_EACH (rule, rules) {
        if (rule->signal->of_project || text_list_has(rule->clusters, request->cluster->name))
            continue;
        view_set(field_add_choice(field, rule->name, text_list_has(wanted.rules, rule->name)), "label",
                 alert_rule_describe(request->arena, rule));
        offers_any = true;
    }
    view_set(view, "dialog.obstacle", offers_any ? NULL : "This project has no other rule to attach.");
    view_set_flag(view, "dialog.blocked", !offers_any);
    frame_send(request, "console/alerts/attach.cs", view);
}

void page_detach_rule(Request *request) {
    const AlertRule *rule = alerts_rule_of(request);
    if (!rule)
        return;
    if (!request_is_read(request) && alert_rule_detach(request->ctx, request->cluster, rule))
        respond_notice(request, url_in_cluster(request, "/alerts"), "Detached %s.", rule->name);
    else
        confirm_send(request, NAV_CLUSTERS, url_in_cluster(request, "/alerts"),
                     &(Confirmation){.title = "Detach Alert",
                                     .question = text_format(request->arena, "Detach %s from %s?", rule->name,
                                                             request->cluster->name),
                                     .effect = "Its alerts on this cluster end. The rule stays in the project.",
                                     .button = "Detach",
                                     .is_destructive = true});
}
