#include "base/text.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

static const char WHITE_SPACE[] = " \t\r\n\v\f";

char *text_copy(Arena *arena, const char *text) {
    return text ? text_slice(arena, text, strlen(text)) : NULL;
}

char *text_slice(Arena *arena, const char *start, size_t length) {
    char *copy = arena_alloc(arena, length + 1, 1);
    return length ? memcpy(copy, start, length) : copy;
}

static char *kept(Arena *arena, char *text) {
    arena_defer(arena, g_free, text);
    return text;
}

char *text_vformat(Arena *arena, const char *format, va_list arguments) {
    return kept(arena, g_strdup_vprintf(format, arguments));
}

char *text_format(Arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}

bool text_is_empty(const char *text) {
    return !text || !*text;
}

const char *text_or(const char *text, const char *fallback) {
    return text_is_empty(text) ? fallback : text;
}

bool text_equal(const char *left, const char *right) {
    return strcmp(text_or(left, ""), text_or(right, "")) == 0;
}

bool text_starts_with(const char *text, const char *prefix) {
    return strncmp(text_or(text, ""), prefix, strlen(prefix)) == 0;
}

bool text_ends_with(const char *text, const char *suffix) {
    return g_str_has_suffix(text_or(text, ""), suffix);
}

char *text_trim(Arena *arena, const char *text) {
    text = text_or(text, "");
    text += strspn(text, WHITE_SPACE);
    size_t length = strlen(text);
    while (length && strchr(WHITE_SPACE, text[length - 1]))
        length--;
    return text_slice(arena, text, length);
}

char *text_lower(Arena *arena, const char *text) {
    return kept(arena, g_ascii_strdown(text_or(text, ""), -1));
}

TextList text_split(Arena *arena, const char *text, char separator) {
    TextList pieces = {0};
    if (text_is_empty(text))
        return pieces;
    for (;;) {
        const char *end = strchrnul(text, separator);
        text_list_add(arena, &pieces, text_slice(arena, text, (size_t)(end - text)));
        if (!*end)
            return pieces;
        text = end + 1;
    }
}

TextList text_words(Arena *arena, const char *text) {
    TextList words = {0};
    text = text_or(text, "");
    for (text += strspn(text, WHITE_SPACE); *text; text += strspn(text, WHITE_SPACE)) {
        size_t length = strcspn(text, WHITE_SPACE);
        text_list_add(arena, &words, text_slice(arena, text, length));
        text += length;
    }
    return words;
}

char *text_join(Arena *arena, TextList list, const char *separator) {
    size_t size = 1;
    for (size_t i = 0; i < list.count; i++)
        size += strlen(separator) + strlen(text_or(list.items[i], ""));
    char *joined = arena_alloc(arena, size, 1);
    char *end = joined;
    for (size_t i = 0; i < list.count; i++)
        end = stpcpy(stpcpy(end, i ? separator : ""), text_or(list.items[i], ""));
    return joined;
}

char *text_name_first(Arena *arena, TextList first, int64_t total) {
    char *named = text_join(arena, first, ", ");
    int64_t more = total - (int64_t)first.count;
    return more > 0 ? text_format(arena, "%s and %lld more", named, (long long)more) : named;
}

char *text_name_some(Arena *arena, TextList names, size_t most) {
    TextList first = {.items = names.items, .count = names.count < most ? names.count : most};
    return text_name_first(arena, first, (int64_t)names.count);
}

void text_list_add(Arena *arena, TextList *list, const char *text) {
    *LIST_PUSH(arena, list) = text;
}

bool text_list_has(TextList list, const char *text) {
    return text_index(text, list.items, list.count) >= 0;
}

static TextList sift(Arena *arena, TextList items, TextList others, bool shared) {
    TextList kept = {0};
    FOR_EACH_TEXT (item, items)
        if (text_list_has(others, item) == shared)
            text_list_add(arena, &kept, item);
    return kept;
}

TextList text_list_among(Arena *arena, TextList items, TextList others) {
    return sift(arena, items, others, true);
}

TextList text_list_except(Arena *arena, TextList items, TextList others) {
    return sift(arena, items, others, false);
}

bool text_to_int(const char *text, int64_t least, int64_t most, int64_t *value) {
    return text && least <= most && g_ascii_string_to_signed(text, 10, least, most, value, NULL);
}

int text_index(const char *text, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && text_equal(text, names[i]))
            return (int)i;
    return -1;
}

char *text_count(Arena *arena, int64_t count, const char *singular) {
    return text_format(arena, "%" PRId64 " %s%s", count, singular, count == 1 ? "" : "s");
}

void text_list_format(Arena *arena, TextList *list, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = text_vformat(arena, format, arguments);
    va_end(arguments);
    text_list_add(arena, list, text);
}
