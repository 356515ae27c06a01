#include "http/url.h"

#include <glib.h>
#include <string.h>

#include "base/unicode.h"

const char *url_encode(Arena *arena, const char *text) {
    char *encoded = g_uri_escape_string(text_or(text, ""), NULL, false);
    arena_defer(arena, g_free, encoded);
    return encoded;
}

static void add_pair(Buffer *url, char *separator, const char *name, const char *value) {
    if (text_is_empty(value))
        return;
    buffer_format(url, "%c%s=%s", *separator, url_encode(url->arena, name), url_encode(url->arena, value));
    *separator = '&';
}

const char *url_with(Arena *arena, const char *path, const Form *query, const char *name, const char *value) {
    Buffer url = {.arena = arena};
    buffer_add(&url, path);
    char separator = strchr(path, '?') ? '&' : '?';
    for (size_t i = 0; query && i < query->count; i++)
        if (!text_equal(query->items[i].name, name))
            add_pair(&url, &separator, query->items[i].name, query->items[i].value.data);
    add_pair(&url, &separator, name, value);
    return buffer_text(&url);
}

bool url_is_local(const char *url) {
    enum {
        URL_LIMIT = 2000
    };
    // Browsers read a backslash as a slash, and drop tabs and line breaks.
    return text_starts_with(url, "/") && url[1] != '/' && !strchr(url, '\\') && !unicode_has_control(url) &&
           strlen(url) <= URL_LIMIT;
}
