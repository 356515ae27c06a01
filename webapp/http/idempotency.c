#include "http/idempotency.h"

#include <string.h>

#include "base/secret.h"
#include "base/unicode.h"
#include "model/access/idempotency.h"

// A digest of the request's parsed content and not of its bytes: a multipart boundary and JSON's spacing may differ
// between a submit and its repeat.
static const char *digest_of(const Request *request) {
    Buffer meaning = {.arena = request->arena};
    buffer_format(&meaning, "%s %s\n", request->method, request->path);
    FOR_EACH (field, request->form)
        buffer_format(&meaning, "%s %s\n", field->name, secret_digest(request->arena, field->value));
    for (const FormField *field = request->query.items; field && field < request->query.items + request->query.count;
         field++)
        if (request_is_api(request) && !text_equal(field->name, "dry_run"))
            buffer_format(&meaning, "?%s %s\n", field->name, secret_digest(request->arena, field->value));
    if (request->json)
        buffer_add(&meaning, json_print(request->arena, request->json));
    else if (request_is_api(request))
        buffer_add(&meaning, secret_digest(request->arena, request->body));
    return secret_digest(request->arena, buffer_bytes(&meaning));
}

const char *idempotency_key(Request *request) {
    // A form that is changed and sent again after Back is a new submit, so its content is part of its key.
    if (!request_is_api(request))
        return text_is_empty(form_raw(&request->form, "submit_token"))
                   ? NULL
                   : text_format(request->arena, "form %s", digest_of(request));
    const char *key = request_variable(request, "HTTP_IDEMPOTENCY_KEY");
    if (text_is_empty(key))
        return NULL;
    if (strlen(key) <= IDEMPOTENCY_KEY_LIMIT && unicode_is_valid(bytes_of(key)))
        return text_format(request->arena, "api %s", key);
    fail_field(request->ctx, "Idempotency-Key", "Idempotency-Key must be text of at most %d bytes",
               IDEMPOTENCY_KEY_LIMIT);
    return NULL;
}

bool idempotency_replay(Request *request, const char *key) {
    const char *stored = idempotency_begin(request->ctx, key, digest_of(request));
    const json_t *answer = stored ? json_parse(request->ctx, bytes_of(stored)) : NULL;
    if (!answer)
        return failed(request->ctx);
    respond(request, (int)json_get_int(answer, "status"), json_get_text(answer, "content_type"),
            bytes_of(json_get_text(answer, "body")));
    request->response.location = json_get_text(answer, "location");
    response_add_header(request, "Idempotent-Replayed", "true");
    return true;
}

void idempotency_remember(Request *request, const char *key) {
    const Response *response = &request->response;
    json_t *answer =
        json_pack("{s:i, s:s?, s:s?, s:s}", "status", response->status, "content_type", response->content_type,
                  "location", response->location, "body", unicode_scrub(request->arena, response->body));
    idempotency_store(request->ctx, key, json_print(request->arena, json_keep(request->arena, answer)));
}
