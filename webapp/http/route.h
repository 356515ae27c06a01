// Routes, and the dispatcher that enforces their flags.
//
// Before a handler runs, the dispatcher has signed the user in, checked the CSRF token and the role, found the
// pattern's {project} and {cluster}, and read the body. Anything but a GET runs in one transaction, which commits only
// if the context has not failed. That is also what gives every route `dry_run` and `Idempotency-Key`, and every form
// its `submit_token`.
#pragma once

#include "http/request.h"
#include "model/kit/shape.h"

typedef enum {
    ACCESS_PUBLIC = 1,
    ACCESS_SIGNED_IN,
    ACCESS_VIEWER, // this and the next two need {project} in the pattern
    ACCESS_RESEARCHER,
    ACCESS_ADMIN,
    ACCESS_OPERATOR,
} Access;

enum {
    ROUTE_NO_TRANSACTION = 1U, // for a route that must write even when it fails
    ROUTE_LARGE_BODY = 2U,     // up to REQUEST_LARGE_BODY_LIMIT; it needs a location in conf/nginx/site.conf too
    ROUTE_PREVIEWED = 4U,      // its change is bound to a preview: always in the console, and on request in the API
};

typedef void Handler(Request *request);

typedef enum {
    ANSWER_OBJECT,
    ANSWER_PAGE,      // a list of such objects, with `total` and `next`
    ANSWER_OPERATION, // with the id of the `operation` that was queued
} AnswerForm;

// What a JSON call takes and gives. The dispatcher and the replies go by it, and the OpenAPI file is made from it.
typedef struct {
    const char *id;
    const char *summary;
    const char *about;
    const char *tag; // the chapter of the reference, for this call and those below it in the table

    const Shape *query; // beside the paging of a list
    bool searches;      // a list that takes `q`
    const char *sorts;  // "name|plan"
    const Shape *body;
    const char *raw_body; // the media type of a body that the handler reads itself

    int status; // 0 for 200
    AnswerForm form;
    const Shape *answer;
    const Shape *beside;    // more fields, beside the list or the object
    const char *raw_answer; // the media type of an answer that is no JSON
} Call;

// A table of routes ends with a zeroed row.
typedef struct Route {
    const char *method;
    const char *pattern; // "/projects/{project}/ssh-keys/{id}"; those below /api/, and /metrics, take a bearer token
    Handler *handle;
    Access access;
    unsigned flags;
    const Call *call;    // NULL for a page
    const void *subject; // for a handler that serves the rows of another table
} Route;

#define PROJECT_PATH "/projects/{project}"
#define CLUSTER_PATH PROJECT_PATH "/clusters/{cluster}"
#define API "/api/v1"
#define PROJECT_API API PROJECT_PATH
#define CLUSTER_API API CLUSTER_PATH

// Rows. After the path come the handler, the access and any flags. A DIALOG has one handler for its page and its form.
// clang-format off
#define PAGE(path, ...) {.method = "GET", path, __VA_ARGS__}
#define SUBMIT(path, ...) {.method = "POST", path, __VA_ARGS__}
#define DIALOG(path, ...) PAGE(path, __VA_ARGS__), SUBMIT(path, __VA_ARGS__)
#define CALL(name, ...) .call = &(const Call){.id = name, __VA_ARGS__}
// clang-format on

typedef LIST_OF(Route) RouteList;

typedef struct {
    RouteList routes;
    Handler *show_error_page;
} Site;

const char *access_name(Access access);

// The most exact route whose method and pattern fit; it fills in the request's parameters. Fails with ERROR_NOT_FOUND,
// and then `allowed` lists the methods that the path does have.
const Route *route_match(Request *request, const Site *site, TextList *allowed);

// Always leaves an answer in the request.
void route_dispatch(Request *request, const Site *site);
