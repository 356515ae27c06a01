// Routes, and the dispatcher that enforces their flags.
//
// Before a handler runs, the dispatcher has signed the user in, checked the CSRF token and the role, found the
// pattern's {project} and {cluster}, and read the body. Anything but a GET runs in one transaction, which commits only
// if the context has not failed. That is also what gives every route `dry_run` and `Idempotency-Key`, and every form
// its `submit_token`.
#pragma once

#include "http/request.h"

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
    ROUTE_RAW_BODY = 2U,       // an API route whose body is not JSON
    ROUTE_LARGE_BODY = 4U,     // up to REQUEST_LARGE_BODY_LIMIT; it needs a location in conf/nginx/site.conf too
};

typedef void Handler(Request *request);

// A table of routes ends with a zeroed row.
typedef struct {
    const char *method;
    const char *pattern; // "/projects/{project}/ssh-keys/{id}"; those below /api/, and /metrics, take a bearer token
    Handler *handle;
    Access access;
    unsigned flags;
} Route;

typedef struct {
    const Route *const *page_tables; // each ends with NULL
    const Route *const *api_tables;
    Handler *show_error_page;
} Site;

typedef LIST_OF(const Route *) RouteList;

RouteList site_routes(Arena *arena, const Site *site);
const char *access_name(Access access);

// The most exact route whose method and pattern fit; it fills in the request's parameters. Fails with ERROR_NOT_FOUND,
// and then `allowed` lists the methods that the path does have.
const Route *route_match(Request *request, const Site *site, TextList *allowed);

// Always leaves an answer in the request.
void route_dispatch(Request *request, const Site *site);
