#include "http/form.h"

#include <curl/curl.h>
#include <string.h>

#include "base/unicode.h"

static size_t faulty_line(Bytes value) {
    size_t line = 1;
    for (size_t at = unicode_valid_size(value); at > 0; at--)
        line += value.data[at - 1] == '\n';
    return line;
}

bool form_add(Context *ctx, Form *form, Bytes name, Bytes value, const char *file_name) {
    if (form->count >= FORM_FIELD_LIMIT)
        return fail(ctx, ERROR_TOO_LARGE, "A form may have at most %d fields", FORM_FIELD_LIMIT);
    if (name.size > FORM_NAME_LIMIT)
        return fail(ctx, ERROR_TOO_LARGE, "A field's name may have at most %d bytes", FORM_NAME_LIMIT);
    if (!unicode_is_valid(name))
        return fail(ctx, ERROR_MALFORMED, "A field's name is not UTF-8 text");
    const char *copied_name = text_slice(ctx->arena, name.data, name.size);
    if (!file_name && !unicode_is_valid(value))
        return fail(ctx, ERROR_MALFORMED,
                    "Line %zu of the field \"%s\" is not UTF-8 text, or holds a NUL character. Send it as UTF-8",
                    faulty_line(value), copied_name);
    *LIST_PUSH(ctx->arena, form) =
        (FormField){copied_name, {text_slice(ctx->arena, value.data, value.size), value.size}, file_name};
    return true;
}

// A malformed escape stays as it is.
static Bytes decode(Arena *arena, Bytes encoded) {
    int size = 0;
    char *decoded = curl_easy_unescape(NULL, encoded.size ? encoded.data : "", (int)encoded.size, &size);
    arena_defer(arena, curl_free, decoded);
    return (Bytes){decoded, (size_t)size};
}

bool form_add_encoded(Context *ctx, Form *form, Bytes name, Bytes value) {
    return form_add(ctx, form, decode(ctx->arena, name), decode(ctx->arena, value), NULL);
}

bool form_parse_query(Context *ctx, Bytes query, Form *form) {
    char *spaced = text_slice(ctx->arena, query.data, query.size);
    for (size_t i = 0; i < query.size; i++)
        spaced[i] = spaced[i] == '+' ? ' ' : spaced[i];
    query.data = spaced;

    for (size_t at = 0; at < query.size;) {
        const char *pair = query.data + at;
        const char *end = memchr(pair, '&', query.size - at);
        size_t size = end ? (size_t)(end - pair) : query.size - at;
        at += size + 1;
        if (!size)
            continue;
        const char *equals = memchr(pair, '=', size);
        Bytes name = {pair, equals ? (size_t)(equals - pair) : size};
        Bytes value = equals ? (Bytes){equals + 1, size - name.size - 1} : bytes_of("");
        if (!form_add_encoded(ctx, form, name, value))
            return false;
    }
    return true;
}

const char *form_raw(const Form *form, const char *name) {
    for (size_t i = 0; i < form->count; i++)
        if (!form->items[i].file_name && text_equal(form->items[i].name, name))
            return form->items[i].value.data;
    return NULL;
}

const char *form_text(Arena *arena, const Form *form, const char *name) {
    return unicode_tidy(arena, form_raw(form, name));
}

TextList form_texts(Arena *arena, const Form *form, const char *name) {
    TextList texts = {0};
    for (size_t i = 0; i < form->count; i++) {
        if (form->items[i].file_name || !text_equal(form->items[i].name, name))
            continue;
        const char *text = unicode_tidy(arena, form->items[i].value.data);
        if (*text)
            text_list_add(arena, &texts, text);
    }
    return texts;
}

const FormField *form_file(const Form *form, const char *name) {
    for (size_t i = 0; i < form->count; i++)
        if (!text_is_empty(form->items[i].file_name) && text_equal(form->items[i].name, name))
            return &form->items[i];
    return NULL;
}
