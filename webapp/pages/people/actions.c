// What an operator does to one person. Each handler shows the question on GET, and acts on POST.
#include "model/access/people.h"
#include "pages/kit/confirm.h"
#include "pages/people/link.h"
#include "pages/tables.h"

typedef struct {
    bool (*set)(Context *ctx, const Person *person, bool value);
    bool value;
    const char *title;
    const char *effect;
    const char *outcome; // follows the name
    bool takes_away;
} Change;

static void ask_or_change(Request *request, const Change *change) {
    const Person *person = person_find(request->ctx, request_parameter(request, "user"));
    if (!person)
        return;
    const char *name = person->user.name;
    bool is_self = person->user.id == request->user->id;
    if (!request_is_read(request) && change->set(request->ctx, person, change->value)) {
        respond_redirect(request, is_self && change->takes_away ? "/" : "/people",
                         text_format(request->arena, "%s %s.", name, change->outcome));
        return;
    }
    confirm_send(request, NAV_PEOPLE, "/people",
                 &(Confirmation){.title = text_format(request->arena, "%s: %s", change->title, name),
                                 .question = change->effect,
                                 .effect = is_self ? "This is your own account." : NULL,
                                 .button = change->title,
                                 .is_destructive = change->takes_away});
}

static void disable(Request *request) {
    ask_or_change(request,
                  &(Change){person_set_disabled, true, "Disable",
                            "Their sessions, API tokens and open link end at once. Their clusters and jobs run "
                            "on, and their SSH keys stay on the clusters that have them.",
                            "is disabled", true});
}

static void enable(Request *request) {
    ask_or_change(request, &(Change){person_set_disabled, false, "Enable",
                                     "They can sign in with their old password, and have their roles again. Their old "
                                     "tokens and links stay void.",
                                     "is enabled", false});
}

static void promote(Request *request) {
    ask_or_change(request, &(Change){person_set_operator, true, "Make Operator",
                                     "They may then do everything in every project, and manage machines, the catalog, "
                                     "credit and people.",
                                     "is an operator", false});
}

static void demote(Request *request) {
    ask_or_change(request, &(Change){person_set_operator, false, "Remove Operator Role",
                                     "They keep only the roles that projects have given them.",
                                     "is no longer an operator", true});
}

static void make_link(Request *request) {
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
        &(Confirmation){.title = text_format(request->arena, "New Link: %s", person->user.name),
                        .question = "Make a one-time link that sets their password? It replaces any earlier link.",
                        .effect = person->user.has_password ? "Their password works until the link is used." : NULL,
                        .button = "Make Link"});
}

const Route people_action_routes[] = {
    {"GET", "/people/{user}/link", make_link, ACCESS_OPERATOR, 0},
    {"POST", "/people/{user}/link", make_link, ACCESS_OPERATOR, 0},
    {"GET", "/people/{user}/disable", disable, ACCESS_OPERATOR, 0},
    {"POST", "/people/{user}/disable", disable, ACCESS_OPERATOR, 0},
    {"GET", "/people/{user}/enable", enable, ACCESS_OPERATOR, 0},
    {"POST", "/people/{user}/enable", enable, ACCESS_OPERATOR, 0},
    {"GET", "/people/{user}/promote", promote, ACCESS_OPERATOR, 0},
    {"POST", "/people/{user}/promote", promote, ACCESS_OPERATOR, 0},
    {"GET", "/people/{user}/demote", demote, ACCESS_OPERATOR, 0},
    {"POST", "/people/{user}/demote", demote, ACCESS_OPERATOR, 0},
    {0},
};
