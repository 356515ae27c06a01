#include "http/request.h"

#include <inttypes.h>
#include <string.h>

#include "base/settings.h"
#include "http/url.h"

static const struct {
    int status;
    const char *title;
} STATUS_TITLES[] = {
    {200, "OK"},
    {201, "Created"},
    {202, "Accepted"},
    {204, "No Content"},
    {303, "See Other"},
    {400, "Bad Request"},
    {401, "Unauthorized"},
    {403, "Forbidden"},
    {404, "Not Found"},
    {405, "Method Not Allowed"},
    {409, "Conflict"},
    {413, "Content Too Large"},
    {422, "Unprocessable Content"},
    {429, "Too Many Requests"},
    {503, "Service Unavailable"},
};

static const char STANDING_HEADERS[] =
    "Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'\r\n"
    "X-Content-Type-Options: nosniff\r\n"
    "Referrer-Policy: same-origin\r\n"
    "Cache-Control: no-store\r\n";

const char *request_variable(const Request *request, const char *name) {
    size_t length = strlen(name);
    for (const char *const *variable = request->variables; *variable; variable++)
        if (strncmp(*variable, name, length) == 0 && (*variable)[length] == '=')
            return *variable + length + 1;
    return NULL;
}

const char *request_cookie(const Request *request, const char *name) {
    const char *prefix = text_format(request->arena, "%s=", name);
    TextList cookies = text_split(request->arena, request_variable(request, "HTTP_COOKIE"), ';');
    FOR_EACH_TEXT (cooky, cookies) {
        const char *cookie = text_trim(request->arena, cooky);
        if (text_starts_with(cookie, prefix))
            return cookie + strlen(prefix);
    }
    return NULL;
}

bool request_is_api(const Request *request) {
    return text_starts_with(request->path, "/api/") || text_equal(request->path, "/metrics");
}

bool request_is_read(const Request *request) {
    return text_equal(request->method, "GET");
}

const char *request_parameter(const Request *request, const char *name) {
    return form_raw(&request->parameters, name);
}

Id request_id_parameter(const Request *request, const char *name) {
    Id id;
    return text_to_int(request_parameter(request, name), 1, INT64_MAX, &id) ? id : 0;
}

const char *project_url(Arena *arena, const Project *project, const char *rest) {
    return text_format(arena, "/projects/%s%s", url_encode(arena, project->name), rest);
}

const char *cluster_url(Arena *arena, const Project *project, const Cluster *cluster, const char *rest) {
    return project_url(arena, project, text_format(arena, "/clusters/%s%s", url_encode(arena, cluster->name), rest));
}

int http_status_of(ErrorKind kind) {
    static const int STATUSES[] = {
        [ERROR_NONE] = 200,      [ERROR_MALFORMED] = 400, [ERROR_SIGNED_OUT] = 401, [ERROR_FORBIDDEN] = 403,
        [ERROR_NOT_FOUND] = 404, [ERROR_CONFLICT] = 409,  [ERROR_TOO_LARGE] = 413,  [ERROR_INVALID] = 422,
        [ERROR_TOO_OFTEN] = 429, [ERROR_EXTERNAL] = 500,  [ERROR_INTERNAL] = 500,   [ERROR_UNAVAILABLE] = 503,
    };
    return STATUSES[kind];
}

const char *http_status_title(int status) {
    for (size_t i = 0; i < COUNT_OF(STATUS_TITLES); i++)
        if (STATUS_TITLES[i].status == status)
            return STATUS_TITLES[i].title;
    return "Internal Server Error";
}

void respond(Request *request, int status, const char *content_type, Bytes body) {
    request->response.status = status;
    request->response.content_type = content_type;
    request->response.body = body;
}

const char *url_in_project(const Request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(request->arena, format, arguments);
    va_end(arguments);
    return project_url(request->arena, request->project, text);
}

const char *url_in_cluster(const Request *request, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(request->arena, format, arguments);
    va_end(arguments);
    return cluster_url(request->arena, request->project, request->cluster, text);
}

void respond_redirect(Request *request, const char *url, const char *notice) {
    if (notice && request->session)
        session_set_notice(request->ctx, request->session, notice);
    respond(request, 303, NULL, bytes_of(""));
    request->response.location = url;
}

void respond_notice(Request *request, const char *url, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(request->arena, format, arguments);
    va_end(arguments);
    respond_redirect(request, url, text);
}

static const char *header_line(Arena *arena, const char *name, const char *value) {
    char *line = text_format(arena, "%s: %s", name, value);
    for (char *at = line; (at = strpbrk(at, "\r\n"));)
        *at = ' ';
    return line;
}

void response_add_header(Request *request, const char *name, const char *value) {
    text_list_add(request->arena, &request->response.headers, header_line(request->arena, name, value));
}

void response_set_cookie(Request *request, const char *name, const char *value, int64_t age_seconds) {
    Buffer cookie = {.arena = request->arena};
    buffer_format(&cookie, "%s=%s; Path=/; HttpOnly; SameSite=Lax", name, value);
    if (!*value || age_seconds)
        buffer_format(&cookie, "; Max-Age=%" PRId64, *value ? age_seconds : 0);
    if (text_equal(request_variable(request, "HTTPS"), "on") ||
        text_starts_with(request->ctx->settings->public_url, "https:"))
        buffer_add(&cookie, "; Secure");
    response_add_header(request, "Set-Cookie", buffer_text(&cookie));
}

const char *response_head(const Request *request) {
    const Response *response = &request->response;
    Buffer head = {.arena = request->arena};
    buffer_format(&head, "Status: %d %s\r\n%sX-Request-Id: %s\r\n", response->status,
                  http_status_title(response->status), STANDING_HEADERS, request->ctx->actor.request_id);
    if (response->status != 204)
        buffer_format(&head, "Content-Length: %zu\r\n", response->body.size);
    if (response->content_type)
        buffer_format(&head, "Content-Type: %s\r\n", response->content_type);
    if (response->location)
        buffer_format(&head, "%s\r\n", header_line(request->arena, "Location", response->location));
    FOR_EACH_TEXT (header, response->headers)
        buffer_format(&head, "%s\r\n", header);
    buffer_add(&head, "\r\n");
    return buffer_text(&head);
}
