#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/unicode.h"
#include "http/auth.h"
#include "http/form_body.h"
#include "http/idempotency.h"
#include "http/route.h"
#include "http/server.h"
#include "http/url.h"

static bool read_json(Request *request) {
    Context *ctx = request->ctx;
    // PowerShell and Windows editors save JSON with a byte order mark, or as UTF-16.
    const char *text = unicode_from_file(request->arena, request->body);
    if (!text)
        return fail(ctx, ERROR_MALFORMED, "The body cannot be read. %s",
                    unicode_file_fault(request->arena, request->body));
    request->json = json_parse(ctx, bytes_of(text[strspn(text, " \t\n")] ? text : "{}"));
    return json_is_object(request->json) || fail(ctx, ERROR_MALFORMED, "The body must be a JSON object");
}

static bool shape_has(const Shape *shape, const char *key) {
    for (const Field *field = shape ? shape->fields : NULL; field && field->type; field++)
        if (text_equal(field->key, key))
            return true;
    return false;
}

// Refuses any query parameter that the call does not know. Otherwise a misspelt `dry_run` would be ignored, and the
// change really made.
static bool read_query_of_change(Request *request, const Route *route) {
    FOR_EACH (field, request->query) {
        const char *value = text_lower(request->arena, field->value.data);
        if (shape_has(route->call->query, field->name) ||
            (text_equal(field->name, "preview") && (route->flags & ROUTE_PREVIEWED)))
            continue;
        if (!text_equal(field->name, "dry_run"))
            return fail_field(request->ctx, field->name,
                              "This call has no such query parameter. Every change takes dry_run");
        if (text_equal(value, "true") || text_equal(value, "1"))
            request->dry_run = true;
        else if (!text_equal(value, "false") && !text_equal(value, "0"))
            return fail_field(request->ctx, "dry_run", "dry_run must be true or false");
    }
    return true;
}

// A call's preview comes back in the query or the body, as its id or whole. It also stands for the call itself, all but
// `when`: that is chosen with the preview's jobs in view.
static bool read_preview_of_call(Request *request) {
    Arena *arena = request->arena;
    Previews *previews = &request->ctx->previews;
    json_t *rest = json_keep(arena, json_copy((json_t *)request->json));
    const json_t *sent = json_object_get(request->json, "preview");
    const char *id = json_is_object(sent) ? json_get_text(sent, "id") : json_string_value(sent);
    if (sent && !json_is_null(sent) && !id)
        return fail_field(request->ctx, "preview", "preview must be what a dry run answered");
    id = id ? id : form_raw(&request->query, "preview");
    previews->binds = id != NULL;
    text_list_add(arena, &previews->confirmed, id);

    json_object_del(rest, "preview");
    request->json = rest;
    json_t *meant = json_keep(arena, json_copy(rest));
    json_object_del(meant, "when");
    char *printed = json_dumps(meant, JSON_SORT_KEYS);
    arena_defer(arena, free, printed);
    previews->request = text_format(arena, "%s %s", request->path, text_or(printed, ""));
    return true;
}

static bool read_call(Request *request, const Route *route) {
    if (!read_query_of_change(request, route) || (!route->call->raw_body && !read_json(request)))
        return false;
    if ((route->flags & ROUTE_PREVIEWED) && !read_preview_of_call(request))
        return false;
    if (route->call->body || !json_object_size(request->json))
        return true;
    return fail_field(request->ctx, json_object_iter_key(json_object_iter((json_t *)request->json)),
                      "Unknown field. This call takes none");
}

static bool read_form(Request *request, const Route *route) {
    Context *ctx = request->ctx;
    if (!form_parse_body(ctx, request_variable(request, "CONTENT_TYPE"), request->body, &request->form))
        return false;
    ctx->previews.binds = route->flags & ROUTE_PREVIEWED;
    ctx->previews.confirmed = form_texts(request->arena, &request->form, "preview");
    return auth_check_csrf(request);
}

static bool read_submit(Request *request, const Route *route) {
    return server_read_large_body(request, route) && (route->call ? read_call : read_form)(request, route);
}

// Runs the handler in one transaction with its idempotency record, so that a change and its stored answer commit
// together or not at all. A dry run is the same work, rolled back.
static void run_change(Request *request, const Route *route, const char *key) {
    Context *ctx = request->ctx;
    db_begin(ctx);
    // A repeat is answered before {cluster} is looked up: the first submit may have deleted it.
    if (!(key && idempotency_replay(request, key)) && auth_find_cluster(request)) {
        route->handle(request);
        if (key && !failed(ctx))
            idempotency_remember(request, key);
    }
    if (request->dry_run)
        db_rollback(ctx);
    else
        db_end(ctx);
}

static void run_route(Request *request, const Route *route) {
    bool reading = request_is_read(request);
    request->route = route;
    if (!auth_authorize(request, route) || (!reading && !read_submit(request, route)))
        return;
    if (reading || (route->flags & ROUTE_NO_TRANSACTION)) {
        if (auth_find_cluster(request))
            route->handle(request);
        return;
    }
    const char *key = route->access != ACCESS_PUBLIC && !request->dry_run ? idempotency_key(request) : NULL;
    if (!failed(request->ctx))
        run_change(request, route, key);
}

static void send_problem(Request *request, int status) {
    const Error *error = &request->ctx->error;
    json_t *problem =
        JSON_MAKE(request->arena, "{s:s, s:i, s:o, s:s}", "title", http_status_title(status), "status", status,
                  "detail", json_text(error->message), "request_id", request->ctx->actor.request_id);
    if (error->kind == ERROR_INVALID) {
        json_t *errors = json_array();
        FOR_EACH (field, error->fields)
            json_array_append_new(errors, json_pack("{s:o, s:o}", "field", json_text(field->field), "message",
                                                    json_text(field->message)));
        json_object_set_new(problem, "errors", errors);
    }
    if (error->kind == ERROR_SIGNED_OUT)
        response_add_header(request, "WWW-Authenticate", "Bearer");
    respond(request, status, "application/problem+json",
            bytes_of(text_format(request->arena, "%s\n", json_print(request->arena, problem))));
}

// What went wrong inside is for the log; the person gets what they can act on.
static void hide_internals(Request *request) {
    Error *error = &request->ctx->error;
    const char *id = request->ctx->actor.request_id;
    if (http_status_of(error->kind) < 500)
        return;
    log_error("request %s: %s", id, error->message);
    if (error->kind == ERROR_UNAVAILABLE) {
        error->message = "The console's database is not answering. Clusters and their jobs run on. Try again shortly.";
        response_add_header(request, "Retry-After", "5");
    } else {
        error->message =
            text_format(request->arena,
                        "The console failed at this. An operator finds the cause in its log, under request %s.", id);
    }
}

static void send_failure(Request *request, const Site *site, TextList allowed) {
    Context *ctx = request->ctx;
    bool wrong_method = allowed.count && ctx->error.kind == ERROR_NOT_FOUND;
    if (request->response.status)
        request->response = (Response){0};
    hide_internals(request);
    if (request_is_api(request))
        send_problem(request, wrong_method ? 405 : http_status_of(ctx->error.kind));
    else if (ctx->error.kind == ERROR_SIGNED_OUT && request_is_read(request))
        respond_redirect(request,
                         url_with(request->arena, "/sign-in", NULL, "next",
                                  text_equal(request->target, "/") ? NULL : request->target),
                         NULL);
    else
        site->show_error_page(request);
    if (!request->response.status)
        respond(request, http_status_of(ctx->error.kind), "text/plain; charset=utf-8",
                bytes_of("The console cannot show this page.\n"));
    if (wrong_method) {
        request->response.status = 405;
        response_add_header(request, "Allow", text_join(request->arena, allowed, ", "));
    }
}

void route_dispatch(Request *request, const Site *site) {
    Context *ctx = request->ctx;
    TextList allowed = {0};
    // Who is asking comes first, so that even "not found" shows inside the frame.
    const Route *route = auth_identify(request) ? route_match(request, site, &allowed) : NULL;
    if (route && !failed(ctx))
        run_route(request, route);
    if (!request->response.status && !failed(ctx))
        fail(ctx, ERROR_INTERNAL, "The handler gave no answer");
    // A refused form has answered for itself. Any other answer from before the failure is void.
    int status = request->response.status;
    if (failed(ctx) && (status != http_status_of(ctx->error.kind) || status >= 500))
        send_failure(request, site, route ? (TextList){0} : allowed);
}
