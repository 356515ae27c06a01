// The operator's list of people, and what they do to one. A dialog's handler shows the question on GET, and acts on
// POST.
#include "web/access/people.h"

#include "model/access/people.h"
#include "web/access/fields.h"
#include "web/access/routes.h"
#include "web/access/ways_in.h"

void link_send(Request *request, NavEntry current, const char *done_url, const char *name, const char *link) {
    View *view = dialog_view(request, current, done_url);
    view_set(view, "name", text_lower(request->arena, name));
    view_set(view, "link", link);
    view_set_int(view, "days", PASSWORD_LINK_DAYS);
    frame_send(request, "console/access/people/link.cs", view);
}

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

void page_show_people(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, PAGE_SIZE, &listing))
        return;
    PersonList people = people_list(request->ctx, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    View *view = frame_view(request, NAV_PEOPLE);
    FOR_EACH (person, people)
        add_row(view, person);
    ways_in_add_warnings(request, view, 0);
    table_add_search(request, view, &listing, total);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/access/people/list.cs", view);
}

void page_show_invite(Request *request) {
    View *view = dialog_view(request, NAV_PEOPLE, "/people");
    fields_add(request, view, &PERSON_INPUT, NULL);
    frame_send(request, "console/access/people/invite.cs", view);
}

void page_invite_user(Request *request) {
    PersonRequest wanted = {0};
    input_read(request, &PERSON_INPUT, &wanted);
    const Person *person = person_create(request->ctx, wanted.name, wanted.is_operator);
    if (person)
        link_send(request, NAV_PEOPLE, "/people", person->user.name, password_link_create(request->ctx, &person->user));
    else
        page_show_invite(request);
}

typedef struct {
    bool (*set)(Context *ctx, const Person *person, bool value, Revocation *revocation);
    bool value;
    const char *title;
    const char *effect;
    const char *outcome; // follows the name
    bool takes_away;
} Change;

static bool make_change(Request *request, const void *subject, Revocation *revocation) {
    const Change *change = subject;
    const Person *person = person_find(request->ctx, request_parameter(request, "user"));
    return person && change->set(request->ctx, person, change->value, revocation);
}

static void ask_or_change(Request *request, const Change *change) {
    const Person *person = person_find(request->ctx, request_parameter(request, "user"));
    if (!person)
        return;
    const char *name = person->user.name;
    bool is_self = person->user.id == request->user->id;
    if (ways_in_submit(request, make_change, change)) {
        respond_notice(request, is_self && change->takes_away ? "/" : "/people", "%s %s.", name, change->outcome);
        return;
    }
    Confirmation asked = {.title = text_format(request->arena, "%s: %s", change->title, name),
                          .question = change->effect,
                          .effect = is_self ? "This is your own account." : NULL,
                          .button = change->title};
    if (change->takes_away)
        ways_in_confirm(request, NAV_PEOPLE, "/people", &asked, make_change, change);
    else
        confirm_send(request, NAV_PEOPLE, "/people", &asked);
}

void page_disable_person(Request *request) {
    ask_or_change(request,
                  &(Change){person_set_disabled, true, "Disable",
                            "Their console sessions, API tokens and open link end at once. Their clusters run on.",
                            "is disabled", true});
}

void page_enable_person(Request *request) {
    ask_or_change(request,
                  &(Change){person_set_disabled, false, "Enable",
                            "They can sign in with their old password, and have their roles again. Their old "
                            "tokens and links stay void, and each project's admins give back root keys and members.",
                            "is enabled", false});
}

void page_promote_person(Request *request) {
    ask_or_change(request, &(Change){person_set_operator, true, "Make Operator",
                                     "They may then do everything in every project, and manage machines, the catalog, "
                                     "credit and people.",
                                     "is an operator", false});
}

void page_demote_person(Request *request) {
    ask_or_change(request, &(Change){person_set_operator, false, "Remove Operator Role",
                                     "They keep only the roles that projects have given them.",
                                     "is no longer an operator", true});
}

void page_make_link(Request *request) {
    const Person *person = person_find(request->ctx, request_parameter(request, "user"));
    if (!person)
        return;
    const char *link = request_is_read(request) ? NULL : password_link_create(request->ctx, &person->user);
    if (link) {
        link_send(request, NAV_PEOPLE, "/people", person->user.name, link);
        return;
    }
    confirm_send(
        request, NAV_PEOPLE, "/people",
        &(Confirmation){
            .title = text_format(request->arena, "New Link: %s", person->user.name),
            .question = "Make a one-time link that sets their password? It replaces any earlier link.",
            .effect = person->user.has_password
                          ? "Their password works until the link is used. Their sessions and API tokens end then too."
                          : NULL,
            .button = "Make Link"});
}
