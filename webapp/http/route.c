#include "http/route.h"

#include <string.h>

#include "http/health.h"
#include "http/url.h"

static void add_tables(Arena *arena, RouteList *routes, const Route *const *tables) {
    for (; *tables; tables++)
        for (const Route *route = *tables; route->pattern; route++)
            *LIST_PUSH(arena, routes) = route;
}

RouteList site_routes(Arena *arena, const Site *site) {
    RouteList routes = {0};
    add_tables(arena, &routes, (const Route *const[]){health_routes, NULL});
    add_tables(arena, &routes, site->page_tables);
    add_tables(arena, &routes, site->api_tables);
    return routes;
}

const char *access_name(Access access) {
    static const char *const NAMES[] = {
        [ACCESS_PUBLIC] = "public",         [ACCESS_SIGNED_IN] = "signed-in", [ACCESS_VIEWER] = "viewer",
        [ACCESS_RESEARCHER] = "researcher", [ACCESS_ADMIN] = "admin",         [ACCESS_OPERATOR] = "operator",
    };
    return NAMES[access];
}

// With `parameters`, also collects what stands for each {name}.
static bool pattern_fits(Context *ctx, const char *pattern, const char *path, Form *parameters) {
    while (*pattern && *path) {
        if (*pattern != '{') {
            if (*pattern++ != *path++)
                return false;
            continue;
        }
        Bytes name = {pattern + 1, (size_t)(strchr(pattern, '}') - pattern - 1)};
        Bytes value = {path, (size_t)(strchrnul(path, '/') - path)};
        if (!value.size || (parameters && !form_add(ctx, parameters, name, url_decode(ctx->arena, value, false), NULL)))
            return false;
        pattern += name.size + 2;
        path += value.size;
    }
    return !*pattern && !*path;
}

// Of two patterns that fit one path, the one with a word where the other first has a {name}.
static bool is_more_exact(const char *pattern, const char *other) {
    while (*pattern && *pattern == *other) {
        pattern++;
        other++;
    }
    return *other == '{';
}

const Route *route_match(Request *request, const Site *site, TextList *allowed) {
    Context *ctx = request->ctx;
    const Route *best = NULL;
    RouteList routes = site_routes(request->arena, site);
    for (size_t i = 0; i < routes.count; i++) {
        const Route *route = routes.items[i];
        if (!pattern_fits(ctx, route->pattern, request->path, NULL))
            continue;
        if (text_equal(route->method, request->method) && (!best || is_more_exact(route->pattern, best->pattern)))
            best = route;
        if (!text_list_has(*allowed, route->method))
            text_list_add(request->arena, allowed, route->method);
    }
    if (best)
        return pattern_fits(ctx, best->pattern, request->path, &request->parameters) ? best : NULL;
    if (allowed->count)
        fail(ctx, ERROR_NOT_FOUND, "This address takes only %s", text_join(request->arena, *allowed, ", "));
    fail(ctx, ERROR_NOT_FOUND, "There is nothing at this address");
    return NULL;
}
