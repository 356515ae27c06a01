#include "http/url.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/unicode.h"

const char *url_encode(Arena *arena, const char *text) {
    Buffer encoded = {.arena = arena};
    for (text = text_or(text, ""); *text; text++) {
        if (isalnum((unsigned char)*text) || strchr("-._~", *text))
            buffer_add_char(&encoded, *text);
        else
            buffer_format(&encoded, "%%%02X", (unsigned char)*text);
    }
    return buffer_text(&encoded);
}

Bytes url_decode(Arena *arena, Bytes encoded, bool plus_is_space) {
    char *decoded = arena_alloc(arena, encoded.size + 1, 1);
    size_t size = 0;
    for (size_t i = 0; i < encoded.size; i++) {
        const char *at = encoded.data + i;
        if (*at == '%' && i + 2 < encoded.size && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            decoded[size++] = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            i += 2;
        } else {
            decoded[size++] = (char)(*at == '+' && plus_is_space ? ' ' : *at);
        }
    }
    return (Bytes){decoded, size};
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
