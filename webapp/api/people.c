#include "model/access/people.h"
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"

static json_t *person_to_json(const Person *person) {
    return json_pack("{s:s, s:s, s:b, s:b, s:b, s:o, s:o}", "name", person->user.name, "state", person_state(person),
                     "operator", person->user.is_operator, "operator_by_group", person->user.is_operator_by_group,
                     "single_sign_on", person->user.is_sso, "created_at", json_time(person->created_at),
                     "link_expires_at", json_time(person->link_expires_at));
}

static const Person *person_of(Request *request) {
    return person_find(request->ctx, request_parameter(request, "user"));
}

static void list_people(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    PersonList people = people_list(request->ctx, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < people.count; i++)
        json_array_append_new(items, person_to_json(&people.items[i]));
    reply_page(request, items, &listing, total);
}

static void reply_with_link(Request *request, const Person *person) {
    const char *link = person ? password_link_create(request->ctx, &person->user) : NULL;
    person = link ? person_find(request->ctx, person->user.name) : NULL;
    if (!person)
        return;
    json_t *body = person_to_json(person);
    if (!request->dry_run)
        json_object_set_new(body, "link", json_text(link));
    reply(request, 201, body);
}

static void create_person(Request *request) {
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    bool is_operator = input_bool(&input, "operator", false);
    input_finish(&input);
    reply_with_link(request, person_create(request->ctx, name, is_operator));
}

static void make_link(Request *request) {
    reply_with_link(request, person_of(request));
}

static void get_person(Request *request) {
    const Person *person = person_of(request);
    if (person)
        reply(request, 200, person_to_json(person));
}

static void change_person(Request *request) {
    const Person *person = person_of(request);
    if (!person)
        return;
    Input input = input_of(request);
    bool disabled = input_bool(&input, "disabled", false);
    bool is_operator = input_bool(&input, "operator", false);
    if (input_finish(&input) &&
        (!input_has(&input, "disabled") || person_set_disabled(request->ctx, person, disabled)) &&
        (!input_has(&input, "operator") || person_set_operator(request->ctx, person, is_operator)))
        get_person(request);
}

const Route api_people_routes[] = {
    {"GET", API "/people", list_people, ACCESS_OPERATOR, 0},
    {"POST", API "/people", create_person, ACCESS_OPERATOR, 0},
    {"GET", API "/people/{user}", get_person, ACCESS_OPERATOR, 0},
    {"PATCH", API "/people/{user}", change_person, ACCESS_OPERATOR, 0},
    {"POST", API "/people/{user}/link", make_link, ACCESS_OPERATOR, 0},
    {0},
};
