// The list of security groups, and the dialogs for a group and its rules.
#include "web/kit/kit.h"
#include "web/network/fields.h"
#include "web/network/group_view.h"
#include "web/network/routes.h"

static const Column COLUMNS[] = {
    {.label = "Name"},
    {.label = "Rules", .style = "number"},
    {.label = "SSH"},
    {.label = "Used By", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

void page_show_groups(Request *request) {
    View *view = frame_view(request, NAV_SECURITY_GROUPS);
    bool may_change = request->project->role >= ROLE_ADMIN;
    SecurityGroupList groups = security_group_list(request->ctx, request->project->id);
    FOR_EACH (group, groups) {
        View *row = view_append(view, "groups");
        view_set(row, "name", group->name);
        view_set(row, "description", group->description);
        view_set(row, "url", group_url(request, group, ""));
        view_set_int(row, "rules", (int64_t)group->rules.count);
        view_set_flag(row, "allows_ssh", group->allows_ssh);
        view_set_texts(row, "clusters", group->clusters);
        view_set(row, "delete_url", may_change ? group_url(request, group, "/delete") : NULL);
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    if (may_change)
        view_set(view, "create_url", url_in_project(request, "/create-security-group"));
    frame_send(request, "console/network/security_groups/list.cs", view);
}

void page_show_new_group(Request *request) {
    View *view = dialog_view(request, NAV_SECURITY_GROUPS, group_list_url(request));
    fields_add(request, view, &SECURITY_GROUP_INPUT, NULL);
    frame_send(request, "console/network/security_groups/create.cs", view);
}

void page_create_group(Request *request) {
    SecurityGroupRequest wanted = {0};
    input_read(request, &SECURITY_GROUP_INPUT, &wanted);
    const SecurityGroup *group = security_group_create(request->ctx, request->project->id, &wanted);
    if (group)
        respond_notice(request, group_url(request, group, ""), "Created the security group %s.", group->name);
    else
        page_show_new_group(request);
}

void page_delete_group(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (!group)
        return;
    if (!request_is_read(request) && security_group_delete(request->ctx, group)) {
        respond_notice(request, group_list_url(request), "Deleted the security group %s.", group->name);
        return;
    }
    confirm_send(
        request, NAV_SECURITY_GROUPS, group_list_url(request),
        &(Confirmation){.title = "Delete Security Group",
                        .question = text_format(request->arena, "Delete %s and its %s?", group->name,
                                                text_count(request->arena, (int64_t)group->rules.count, "rule")),
                        .obstacle = security_group_delete_obstacle(request->arena, group),
                        .button = "Delete",
                        .is_destructive = true});
}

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
    respond_notice(request, dialog_back_url(request, group_url(request, group, "")), "%s %s.", done,
                   security_rule_describe(request->arena, rule));
}

static void send_form(Request *request, const SecurityGroup *group) {
    View *view = rule_dialog_view(request, group);
    View *protocol = field_add_sent(request, view, "protocol");
    for (size_t i = 0; i < COUNT_OF(PROTOCOLS); i++) {
        bool chosen = text_equal(form_raw(&request->form, "protocol"), PROTOCOLS[i].value);
        view_set(field_add_choice(protocol, PROTOCOLS[i].value, chosen), "label", PROTOCOLS[i].label);
    }
    fields_add(request, view, &SECURITY_RULE_INPUT, NULL);
    frame_send(request, "console/network/security_groups/add_rule.cs", view);
}

void page_add_security_rule(Request *request) {
    const SecurityGroup *group = group_of_request(request);
    if (!group)
        return;
    SecurityRuleText text = {0};
    const SecurityRule *rule =
        input_read(request, &SECURITY_RULE_INPUT, &text) ? security_group_add_rule(request->ctx, group, &text) : NULL;
    if (rule)
        finish(request, group, "Added the rule", rule);
    else
        send_form(request, group);
}

void page_change_source(Request *request) {
    Context *ctx = request->ctx;
    const SecurityGroup *group = group_of_request(request);
    const SecurityRule *rule = rule_of_request(request, group);
    if (!rule)
        return;
    SecurityRuleText text = {.source = rule->source};
    const SecurityRule *changed =
        input_read(request, &SOURCE_INPUT, &text) ? security_group_set_source(ctx, group, rule, text.source) : NULL;
    if (changed) {
        finish(request, group, "The rule now allows", changed);
        return;
    }
    View *view = rule_dialog_view(request, group);
    fields_add(request, view, &SOURCE_INPUT, &text);
    view_set(view, "described", security_rule_describe(request->arena, rule));
    view_set_flag(view, "allows_ssh", security_rule_allows_ssh(rule));
    frame_send(request, "console/network/security_groups/source.cs", view);
}

void page_remove_security_rule(Request *request) {
    Context *ctx = request->ctx;
    const SecurityGroup *group = group_of_request(request);
    const SecurityRule *rule = rule_of_request(request, group);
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
