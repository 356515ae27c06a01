#include "model/access/people.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/kit/table.h"
#include "pages/people/link.h"
#include "pages/tables.h"

enum {
    PAGE_SIZE = 25
};

static const Column COLUMNS[] = {
    {.label = "Name"},
    {.label = "State"},
    {.label = "Projects", .style = "secondary"},
    {.label = "Added At", .style = "secondary"},
    {.label = "Actions", .style = "center"},
};

static void add_action(View *row, const Person *person, const char *action, const char *label, const char *icon) {
    View *item = view_append(row, "actions");
    view_format(item, "url", "/people/%s/%s", person->user.name, action);
    view_set(item, "label", label);
    view_set(item, "icon", icon);
    view_set_flag(item, "destructive", text_equal(action, "disable"));
}

static void add_row(View *view, const Person *person) {
    View *row = view_append(view, "people");
    view_set(row, "name", person->user.name);
    view_set(row, "state", person_state(person));
    view_set_flag(row, "is_operator", person->user.is_operator);
    view_set_flag(row, "is_operator_by_group", person->user.is_operator_by_group);
    view_set_flag(row, "is_sso", person->user.is_sso);
    view_set_texts(row, "projects", person->projects);
    view_set_time(row, "created_at", person->created_at);
    view_set_time(row, "link_expires_at", person->link_expires_at);
    if (person->is_disabled) {
        add_action(row, person, "enable", "Enable", "user-check");
        return;
    }
    if (!person->user.is_sso)
        add_action(row, person, "link", person->user.has_password ? "Reset Password" : "New Invitation Link", "link");
    if (person->user.is_operator && !person->user.is_operator_by_group)
        add_action(row, person, "demote", "Remove Operator Role", "shield-off");
    else
        add_action(row, person, "promote", "Make Operator", "shield-check");
    add_action(row, person, "disable", "Disable", "user-x");
}

static void show_list(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, PAGE_SIZE, &listing))
        return;
    PersonList people = people_list(request->ctx, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    View *view = frame_view(request, NAV_PEOPLE);
    for (size_t i = 0; i < people.count; i++)
        add_row(view, &people.items[i]);
    table_add_search(request, view, &listing, total);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/access/people/list.cs", view);
}

static void show_invite(Request *request) {
    View *view = dialog_view(request, NAV_PEOPLE, "/people");
    field_add_sent(request, view, "name");
    field_add_sent(request, view, "operator");
    frame_send(request, "console/access/people/invite.cs", view);
}

static void invite(Request *request) {
    const Person *person = person_create(request->ctx, form_text(request->arena, &request->form, "name"),
                                         text_equal(form_raw(&request->form, "operator"), "yes"));
    if (person)
        link_send(request, NAV_PEOPLE, "/people", person->user.name, password_link_create(request->ctx, &person->user));
    else
        show_invite(request);
}

const Route people_list_routes[] = {
    {"GET", "/people", show_list, ACCESS_OPERATOR, 0},
    {"GET", "/people/new", show_invite, ACCESS_OPERATOR, 0},
    {"POST", "/people/new", invite, ACCESS_OPERATOR, 0},
    {0},
};
