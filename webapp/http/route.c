#include "http/route.h"

#include <string.h>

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
        if (!value.size || (parameters && !form_add_encoded(ctx, parameters, name, value)))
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
    FOR_EACH (route, site->routes) {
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
