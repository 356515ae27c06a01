// The JSON calls. routes.c says what each takes and answers.
#include "model/access/api_token.h"
#include "model/access/audit.h"
#include "model/access/group_mapping.h"
#include "model/access/people.h"
#include "model/access/project_role.h"
#include "model/access/ssh_key.h"
#include "model/access/sso.h"
#include "web/access/fields.h"
#include "web/access/routes.h"
#include "web/kit/kit.h"

// A token or a link is given once, and not for a dry run, which undoes it.
static void reply_with_secret(Request *request, json_t *body, const char *key, const char *secret) {
    if (body && secret && !request->dry_run)
        json_object_set_new(body, key, json_text(secret));
    reply(request, body);
}

void call_get_account(Request *request) {
    REPLY(request, request->user);
}

void call_list_tokens(Request *request) {
    ApiTokenList tokens = api_token_list(request->ctx, request->user);
    REPLY_LIST(request, tokens);
}

void call_create_token(Request *request) {
    Context *ctx = request->ctx;
    TokenRequest wanted = {.days = API_TOKEN_USUAL_DAYS};
    input_read(request, &TOKEN_INPUT, &wanted);
    const char *secret = api_token_create(ctx, request->user, wanted.name, api_token_expiry(ctx, wanted.days));
    // No other can be newer: making one holds the user's lock until the commit.
    const ApiToken *newest = secret ? api_token_list(ctx, request->user).items : NULL;
    reply_with_secret(request, ANSWER_OF(request, newest), "token", secret);
}

void call_revoke_token(Request *request) {
    const ApiToken *token = api_token_find(request->ctx, request->user, request_id_parameter(request, "id"));
    reply_done(request, token && api_token_revoke(request->ctx, request->user, token));
}

void call_list_audit_entries(Request *request) {
    Listing listing;
    int64_t total = 0;
    AuditFilter filter = {.project_id = request->project ? request->project->id : 0};
    query_read(request, &AUDIT_QUERY, &filter);
    listing_from_query(request, API_PAGE_SIZE, &listing);
    AuditEntryList entries = audit_log_list(request->ctx, &filter, &listing, &total);
    REPLY_PAGE(request, entries, &listing, total, NULL);
}

static const Person *person_of(Request *request) {
    return person_find(request->ctx, request_parameter(request, "user"));
}

void call_list_people(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    PersonList people = people_list(request->ctx, &listing, &total);
    REPLY_PAGE(request, people, &listing, total, NULL);
}

static void reply_with_link(Request *request, const Person *person) {
    const char *link = person ? password_link_create(request->ctx, &person->user) : NULL;
    if (link)
        reply_with_secret(request, ANSWER_OF(request, person_find(request->ctx, person->user.name)), "link", link);
}

void call_create_person(Request *request) {
    PersonRequest wanted = {0};
    input_read(request, &PERSON_INPUT, &wanted);
    reply_with_link(request, person_create(request->ctx, wanted.name, wanted.is_operator));
}

void call_make_link(Request *request) {
    reply_with_link(request, person_of(request));
}

void call_get_person(Request *request) {
    REPLY(request, person_of(request));
}

void call_change_person(Request *request) {
    const Person *person = person_of(request);
    PersonRequest wanted = {0};
    if (!person || !input_read(request, &PERSON_CHANGE_INPUT, &wanted))
        return;
    Revocation second = wanted.revocation;
    if (input_has(request, "disabled") &&
        !person_set_disabled(request->ctx, person, wanted.is_disabled, &wanted.revocation))
        return;
    if (!input_has(request, "operator") || person_set_operator(request->ctx, person, wanted.is_operator, &second))
        call_get_person(request);
}

void call_list_projects(Request *request) {
    ProjectList projects = project_list(request->ctx, request->user);
    REPLY_LIST(request, projects);
}

void call_create_project(Request *request) {
    OneText name = {0};
    input_read(request, &PROJECT_INPUT, &name);
    Project project = {.name = name.text, .role = ROLE_OPERATOR};
    if (project_create(request->ctx, name.text))
        REPLY(request, &project);
}

static void reply_with_role(Request *request, const char *name, const char *link) {
    reply_with_secret(request, ANSWER_OF(request, project_role_find(request->ctx, request->project, name)), "link",
                      link);
}

static const ProjectRole *role_of(Request *request) {
    return project_role_find(request->ctx, request->project, request_parameter(request, "user"));
}

void call_list_roles(Request *request) {
    ProjectRoleList roles = project_role_list(request->ctx, request->project);
    REPLY_LIST(request, roles);
}

void call_add_role(Request *request) {
    Context *ctx = request->ctx;
    RoleRequest wanted = {0};
    input_read(request, &PROJECT_PERSON_INPUT, &wanted);
    const char *link = wanted.invite ? project_role_invite(ctx, request->project, wanted.name, wanted.role) : NULL;
    if (link || (!wanted.invite && project_role_add(ctx, request->project, wanted.name, wanted.role)))
        reply_with_role(request, wanted.name, link);
}

void call_change_role(Request *request) {
    const ProjectRole *person = role_of(request);
    RoleRequest wanted = {0};
    if (person && input_read(request, &ROLE_INPUT, &wanted) &&
        project_role_change(request->ctx, request->project, person, wanted.role, &wanted.revocation))
        reply_with_role(request, person->name, NULL);
}

void call_remove_role(Request *request) {
    const ProjectRole *person = role_of(request);
    Revocation revocation = {0};
    query_read(request, &REVOCATION_INPUT, &revocation);
    reply_done(request, person && project_role_remove(request->ctx, request->project, person, &revocation));
}

void call_renew_link(Request *request) {
    const ProjectRole *person = role_of(request);
    const char *link = person ? project_role_renew_link(request->ctx, request->project, person) : NULL;
    if (link)
        reply_with_role(request, person->name, link);
}

void call_get_single_sign_on(Request *request) {
    json_t *body = ANSWER_OF(request, request->ctx->settings);
    JSON_SET(body, "{ss}", "redirect_uri", sso_redirect_uri(request->ctx));
    reply(request, body);
}

void call_list_mappings(Request *request) {
    GroupMappingList mappings = group_mapping_list(request->ctx);
    REPLY_LIST(request, mappings);
}

void call_add_mapping(Request *request) {
    MappingRequest wanted = {0};
    input_read(request, &MAPPING_INPUT, &wanted);
    REPLY(request, group_mapping_add(request->ctx, wanted.group, wanted.role, wanted.project));
}

void call_remove_mapping(Request *request) {
    const GroupMapping *mapping = group_mapping_find(request->ctx, request_id_parameter(request, "id"));
    Revocation revocation = {0};
    query_read(request, &REVOCATION_INPUT, &revocation);
    reply_done(request, mapping && group_mapping_remove(request->ctx, mapping, &revocation));
}

static const SshKey *key_of(Request *request) {
    return ssh_key_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

void call_list_keys(Request *request) {
    SshKeyList keys = ssh_key_list_all(request->ctx, request->project->id);
    REPLY_LIST(request, keys);
}

void call_add_key(Request *request) {
    SshKeyRequest wanted = {0};
    input_read(request, &SSH_KEY_INPUT, &wanted);
    REPLY(request, ssh_key_add(request->ctx, request->project, wanted.name, wanted.public_key));
}

void call_get_key(Request *request) {
    REPLY(request, key_of(request));
}

void call_delete_key(Request *request) {
    const SshKey *key = key_of(request);
    reply_done(request, key && ssh_key_delete(request->ctx, request->project, key));
}
