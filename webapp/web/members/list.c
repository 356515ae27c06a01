#include "http/url.h"
#include "web/kit/kit.h"
#include "web/members/fields.h"
#include "web/members/member_view.h"

enum {
    PAGE_SIZE = 50
};

static const Column COLUMNS[] = {
    {.label = "Login Name"},
    {.label = "State"},
    {.label = "Groups", .style = "secondary"},
    {.label = "Access", .style = "secondary"},
    {.label = "Home", .style = "secondary"},
    {.label = "Uid", .style = "number secondary"},
    {.label = "Actions", .style = "center"},
};

static void add_actions(Request *request, View *row, const Member *member) {
    const char *login = member->login;
    members_add_action(row, "Edit Member", "pencil", url_in_cluster(request, "/members/%s/edit", login), false);
    if (member->access != MEMBER_ACTIVE)
        members_add_action(row, "Enable Member", "circle-check", url_in_cluster(request, "/members/%s/enable", login),
                           false);
    else
        members_add_action(row, "Disable Member", "ban", url_in_cluster(request, "/members/%s/disable", login), true);
    members_add_action(row, "Remove Member", "trash-2", url_in_cluster(request, "/members/%s/remove", login), true);
}

static void add_button(Request *request, View *button, const char *label, const char *icon, const char *path) {
    view_set(button, "label", label);
    view_set(button, "icon", icon);
    view_set(button, "url", url_in_cluster(request, "%s", path));
}

Handler page_show_members;

void page_show_members(Request *request) {
    Listing listing;
    int64_t total = 0;
    View *view = listing_from_query(request, PAGE_SIZE, &listing) ? members_tab_view(request, MEMBERS_TAB) : NULL;
    if (!view)
        return;
    OneText group = {0};
    query_read(request, &MEMBERS_QUERY, &group);
    if (!text_is_empty(group.text)) {
        field_fill(view_child(view, "group_filter"), "group", group.text, NULL);
        view_set(view, "group_filter.clear_url",
                 url_with(request->arena, request->path, &request->query, "group", NULL));
    }
    MemberList members = member_list_of_group(request->ctx, request->cluster->id, group.text, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    bool may_change = request->project->role >= ROLE_ADMIN;
    FOR_EACH (member, members) {
        View *row = view_append(view, "members");
        member_present(request, row, member);
        if (may_change)
            add_actions(request, row, member);
        if (text_equal(member->state, "applying"))
            view_set_flag(view, "changing", true);
    }
    view_set(view, "obstacle", member_obstacle(request->ctx, request->cluster));
    if (may_change) {
        add_button(request, view_child(view, "import"), "Import from CSV", "upload", "/import-members");
        add_button(request, view_child(view, "create"), "Create Member", "user-plus", "/create-member");
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS) - !may_change, NULL);
    table_add_search(request, view, &listing, total);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/members/list.cs", view);
}
