// One request and its response.
//
// A handler either answers or fails its context. After a failure without an answer the dispatcher sends the error
// page or the problem; a refused form fails and also answers, with the form again.
#pragma once

#include "base/json.h"
#include "http/form.h"
#include "model/access/project.h"
#include "model/access/session.h"
#include "model/clusters/cluster.h"

enum {
    REQUEST_BODY_LIMIT = 1024 * 1024,
    REQUEST_LARGE_BODY_LIMIT = 257 * 1024 * 1024, // a file of 256 MiB, and the form around it
};

typedef struct {
    int status; // 0 until answered
    const char *content_type;
    const char *location;
    TextList headers; // "Name: value"
    Bytes body;
} Response;

typedef struct Request {
    Context *ctx;
    Arena *arena;
    const char *const *variables; // FastCGI's, as "NAME=value"
    const char *method;           // HEAD arrives as GET
    const char *path;             // still encoded
    const char *target;           // the path and the query
    Form query;
    Bytes body;
    struct FCGX_Stream *unread_body; // one past the usual limit waits here until its sender is authorised

    // Set by the dispatcher before the handler runs.
    const struct Route *route;
    Form parameters;        // the pattern's {names}
    Form form;              // of a console POST
    const json_t *json;     // of an API call: always an object, empty where there was no body
    const User *user;       // NULL where signed out
    const Session *session; // NULL in the API, and where signed out
    const Project *project; // where the pattern has {project}
    ProjectList projects;   // all of the user's, likewise
    const Cluster *cluster; // where the pattern has {cluster}
    const char *csrf_token; // what a form must send; see `auth_csrf_token`
    bool dry_run;           // whatever the handler changes is rolled back

    Response response;
} Request;

// A FastCGI variable such as "HTTP_ACCEPT", or NULL.
const char *request_variable(const Request *request, const char *name);
const char *request_cookie(const Request *request, const char *name);
bool request_is_api(const Request *request);
bool request_is_read(const Request *request);

// A {name} of the pattern, decoded.
const char *request_parameter(const Request *request, const char *name);

// The same as an id. What is not one gives 0, which finds nothing.
Id request_id_parameter(const Request *request, const char *name);

// "/projects/NAME" or "/projects/NAME/clusters/NAME", followed by `rest`. The API's prefix is not included.
const char *project_url(Arena *arena, const Project *project, const char *rest);
const char *cluster_url(Arena *arena, const Project *project, const Cluster *cluster, const char *rest);

// The same, for the request's own project and cluster.
const char *url_in_project(const Request *request, const char *format, ...) __attribute__((format(printf, 2, 3)));
const char *url_in_cluster(const Request *request, const char *format, ...) __attribute__((format(printf, 2, 3)));

int http_status_of(ErrorKind kind);
const char *http_status_title(int status);

void respond(Request *request, int status, const char *content_type, Bytes body);

// 303. `notice` (may be NULL) is shown once, on the session's next page.
void respond_redirect(Request *request, const char *url, const char *notice);
void respond_notice(Request *request, const char *url, const char *format, ...) __attribute__((format(printf, 3, 4)));

// Line breaks in the value become spaces.
void response_add_header(Request *request, const char *name, const char *value);

// An empty value removes the cookie; an age of 0 keeps it until the browser closes.
void response_set_cookie(Request *request, const char *name, const char *value, int64_t age_seconds);

// The status line and headers, as FastCGI wants them.
const char *response_head(const Request *request);
