#include "base/json.h"

static void release(void *value) {
    json_decref(value);
}

json_t *json_keep(Arena *arena, json_t *value) {
    arena_defer(arena, release, value);
    return value;
}

json_t *json_parse(Context *ctx, Bytes text) {
    json_error_t error;
    json_t *value = json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES, &error);
    if (value)
        return json_keep(ctx->arena, value);
    // jansson's own message quotes the input, which may be a secret.
    enum json_error_code code = json_error_code(&error);
    const char *cause = code == json_error_duplicate_key            ? "a key appears twice"
                        : code == json_error_invalid_utf8           ? "it is not UTF-8"
                        : code == json_error_null_character         ? "it holds a NUL character"
                        : code == json_error_numeric_overflow       ? "a number is too large"
                        : code == json_error_stack_overflow         ? "it is nested too deeply"
                        : code == json_error_premature_end_of_input ? "it ends too early"
                                                                    : "syntax error";
    fail(ctx, ERROR_MALFORMED, "Not valid JSON at line %d, column %d: %s", error.line, error.column, cause);
    return NULL;
}

static int collect(const char *data, size_t size, void *buffer) {
    buffer_add_bytes(buffer, data, size);
    return 0;
}

char *json_print(Arena *arena, const json_t *value) {
    Buffer text = {.arena = arena};
    json_dump_callback(value, collect, &text, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    return text.size ? text.data : text_copy(arena, "null");
}

json_t *json_text(const char *text) {
    json_t *value = text ? json_string(text) : NULL;
    return value ? value : json_null();
}

json_t *json_time(Time time) {
    char text[CLOCK_ISO_SIZE];
    return json_text(clock_iso_into(text, time));
}

json_t *json_texts(TextList list) {
    json_t *array = json_array();
    for (size_t i = 0; i < list.count; i++)
        json_array_append_new(array, json_text(list.items[i]));
    return array;
}

const char *json_get_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

int64_t json_get_int(const json_t *object, const char *key) {
    return json_integer_value(json_object_get(object, key));
}

bool json_get_bool(const json_t *object, const char *key) {
    return json_is_true(json_object_get(object, key));
}

TextList json_get_texts(Arena *arena, const json_t *object, const char *key) {
    TextList list = {0};
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (json_is_string(json_array_get(array, i)))
            text_list_add(arena, &list, json_string_value(json_array_get(array, i)));
    return list;
}
