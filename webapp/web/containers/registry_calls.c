// The tables and the JSON calls of registries.
#include "model/containers/registry.h"
#include "web/containers/fields.h"
#include "web/containers/routes.h"
#include "web/kit/kit.h"

// A change takes all but the first. The last two hold no secret.
static const Field INPUT_FIELDS[] = {
    {"address", IN(RegistryRequest, address), .flags = FIELD_REQUIRED, .most = REGISTRY_ADDRESS_LIMIT,
     .about = "`host[:port][/path]`, or a URL. Docker Hub's other names become `docker.io`."},
    {"username", IN(RegistryRequest, username), .flags = FIELD_NULLABLE, .most = REGISTRY_USERNAME_LIMIT,
     .about = "Null removes the credentials."},
    {"password", IN(RegistryRequest, password), .most = REGISTRY_PASSWORD_LIMIT,
     .about = "Or a token. It is never shown again."},
    {"ca_certificate", IN(RegistryRequest, ca_certificate), .flags = FIELD_NULLABLE, .most = REGISTRY_CERTIFICATE_LIMIT,
     .about = "One or more, in PEM format."},
    {"plain_http", IN(RegistryRequest, plain_http), .about = "Nodes may use HTTP, and accept any certificate."},
    {0},
};
const Shape REGISTRY_INPUT = {INPUT(NULL, RegistryRequest), .fields = INPUT_FIELDS};
const Shape REGISTRY_CHANGE = {INPUT(NULL, RegistryRequest), .fields = INPUT_FIELDS + 1};
const Shape REGISTRY_TRANSPORT = {INPUT(NULL, RegistryRequest), .fields = INPUT_FIELDS + 3};

// For some registries the user name is the token.
static void complete_registry(Request *request, const void *item, json_t *answer) {
    const Registry *registry = item;
    JSON_SET(answer, "{sb ss?}", "has_credentials", registry->username != NULL, "username",
             request->project->role >= ROLE_ADMIN ? registry->username : NULL);
}

static const Field ANSWER_FIELDS[] = {
    {"id", IN(Registry, id)},
    {"address", IN(Registry, address)},
    {"has_credentials", COMPUTED(FIELD_FLAG)},
    {"username", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "Only for admins."},
    {"ca_certificate", IN(Registry, ca_certificate), .flags = FIELD_NULLABLE},
    {"plain_http", IN(Registry, plain_http)},
    {"changed_at", AS(FIELD_TIME, Registry, changed_at)},
    {0},
};
const Shape REGISTRY_ANSWER = {ANSWER("Registry", Registry), .complete = complete_registry, .fields = ANSWER_FIELDS};

const Registry *registry_of_request(Request *request) {
    return registry_find(request->ctx, request->project->id, request_id_parameter(request, "id"));
}

void call_list_registries(Request *request) {
    RegistryList registries = registry_list(request->ctx, request->project->id);
    REPLY_LIST(request, registries);
}

void call_get_registry(Request *request) {
    REPLY(request, registry_of_request(request));
}

void call_save_registry(Request *request) {
    const Registry *old = request_parameter(request, "id") ? registry_of_request(request) : NULL;
    RegistryRequest wanted = registry_request(old);
    if (!failed(request->ctx) && input_read(request, old ? &REGISTRY_CHANGE : &REGISTRY_INPUT, &wanted))
        REPLY(request, registry_save(request->ctx, request->project->id, old, &wanted));
}

void call_remove_registry(Request *request) {
    const Registry *registry = registry_of_request(request);
    reply_done(request, registry && registry_remove(request->ctx, registry));
}
