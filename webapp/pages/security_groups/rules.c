#include "pages/kit/confirm.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/security_groups/group.h"
#include "pages/tables.h"

static const struct {
    const char *value;
    const char *label;
} PROTOCOLS[] = {{"tcp", "TCP"}, {"udp", "UDP"}, {"icmp", "ICMP"}, {"any", "Any protocol and port"}};

static View *rule_dialog_view(Request *request, const SecurityGroup *group) {
    View *view = dialog_view(request, NAV_SECURITY_GROUPS, group_url(request, group, ""));
    view_set(view, "address", request->ctx->actor.address);
    view_set_texts(view, "clusters", group->clusters);
    return view;
}

static void finish(Request *request, const SecurityGroup *group, const char *done, const SecurityRule *rule) {
    respond_redirect(request, dialog_back_url(request, group_url(request, group, "")),
                     text_format(request->arena, "%s %s.", done, security_rule_describe(request->arena, rule)));
}

static void send_form(Request *request, const SecurityGroup *group) {
    View *view = rule_dialog_view(request, group);
    View *protocol = field_add_sent(request, view, "protocol");
    for (size_t i = 0; i < COUNT_OF(PROTOCOLS); i++) {
        bool chosen = text_equal(form_raw(&request->form, "protocol"), PROTOCOLS[i].value);
        view_set(field_add_choice(protocol, PROTOCOLS[i].value, chosen), "label", PROTOCOLS[i].label);
    }
    field_add_sent(request, view, "ports");
    field_add_sent(request, view, "source");
    frame_send(request, "console/network/security_groups/add_rule.cs", view);
}

static void add_rule(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (!group)
        return;
    const Form *form = &request->form;
    SecurityRuleText text = {form_raw(form, "protocol"), form_raw(form, "ports"), form_raw(form, "source")};
    const SecurityRule *rule = request_is_read(request) ? NULL : security_group_add_rule(request->ctx, group, &text);
    if (rule)
        finish(request, group, "Added the rule", rule);
    else
        send_form(request, group);
}

static void change_source(Request *request) {
    Context *ctx = request->ctx;
    const SecurityGroup *group = group_of_request(request);
    const SecurityRule *rule = group ? security_group_rule(ctx, group, request_id_parameter(request, "id")) : NULL;
    if (!rule)
        return;
    const char *source = request_is_read(request) ? rule->source : form_raw(&request->form, "source");
    const SecurityRule *changed = request_is_read(request) ? NULL : security_group_set_source(ctx, group, rule, source);
    if (changed) {
        finish(request, group, "The rule now allows", changed);
        return;
    }
    View *view = rule_dialog_view(request, group);
    field_add(request, view, "source", source);
    view_set(view, "described", security_rule_describe(request->arena, rule));
    view_set_flag(view, "allows_ssh", security_rule_allows_ssh(rule));
    frame_send(request, "console/network/security_groups/source.cs", view);
}

static void remove_rule(Request *request) {
    Context *ctx = request->ctx;
    const SecurityGroup *group = group_of_request(request);
    const SecurityRule *rule = group ? security_group_rule(ctx, group, request_id_parameter(request, "id")) : NULL;
    if (!rule)
        return;
    const char *described = security_rule_describe(request->arena, rule);
    const char *back = group_url(request, group, "");
    Confirmation confirmation = {
        .title = "Remove Rule",
        .question = text_format(request->arena, "Stop allowing %s?", described),
        .effect =
            "Every cluster that uses this group gets the change. Nothing restarts, and open connections stay open.",
        .obstacle = security_group_remove_obstacle(ctx, group, rule),
        .button = "Remove",
        .is_destructive = true};
    if (!request_is_read(request) && security_group_remove_rule(ctx, group, rule))
        finish(request, group, "Removed the rule", rule);
    else
        confirm_send(request, NAV_SECURITY_GROUPS, back, &confirmation);
}

const Route security_rule_routes[] = {
    {"GET", GROUP_PATH "/rules/new", add_rule, ACCESS_ADMIN, 0},
    {"POST", GROUP_PATH "/rules/new", add_rule, ACCESS_ADMIN, 0},
    {"GET", GROUP_PATH "/rules/{id}/source", change_source, ACCESS_ADMIN, 0},
    {"POST", GROUP_PATH "/rules/{id}/source", change_source, ACCESS_ADMIN, 0},
    {"GET", GROUP_PATH "/rules/{id}/remove", remove_rule, ACCESS_ADMIN, 0},
    {"POST", GROUP_PATH "/rules/{id}/remove", remove_rule, ACCESS_ADMIN, 0},
    {0},
};
