#include "api/input.h"

#include "base/unicode.h"
#include "model/billing/money.h"

enum {
    ITEM_LIMIT = 2000,
    UNKNOWN_KEYS_SHOWN = 10
};

Input input_of(Request *request) {
    return (Input){.ctx = request->ctx, .object = request->json, .prefix = ""};
}

bool input_has(const Input *input, const char *key) {
    const json_t *value = json_object_get(input->object, key);
    return value && !json_is_null(value);
}

static const char *field_name(const Input *input, const char *key) {
    return text_format(input->ctx->arena, "%s%s", input->prefix, key);
}

static void fail_type(Input *input, const char *key, const char *wanted) {
    fail_field(input->ctx, field_name(input, key), "%s must be %s", field_name(input, key), wanted);
}

static const json_t *take(Input *input, const char *key, json_type type, const char *wanted) {
    if (!text_list_has(input->read, key))
        text_list_add(input->ctx->arena, &input->read, key);
    if (!input_has(input, key))
        return NULL;
    const json_t *value = json_object_get(input->object, key);
    if (json_typeof(value) == type || (type == JSON_TRUE && json_is_false(value)))
        return value;
    fail_type(input, key, wanted);
    return NULL;
}

const char *input_raw(Input *input, const char *key) {
    return json_string_value(take(input, key, JSON_STRING, "a string"));
}

const char *input_text(Input *input, const char *key) {
    const char *text = input_raw(input, key);
    return text ? unicode_tidy(input->ctx->arena, text) : NULL;
}

const char *input_decimal(Input *input, const char *key) {
    const json_t *value = json_object_get(input->object, key);
    if (!json_is_number(value))
        return input_text(input, key);
    text_list_add(input->ctx->arena, &input->read, key);
    return money_text_in_json(input->ctx->arena, value);
}

int64_t input_int(Input *input, const char *key, int64_t missing) {
    const json_t *value = take(input, key, JSON_INTEGER, "a whole number");
    return value ? json_integer_value(value) : missing;
}

bool input_bool(Input *input, const char *key, bool missing) {
    const json_t *value = take(input, key, JSON_TRUE, "true or false");
    return value ? json_is_true(value) : missing;
}

size_t input_count(Input *input, const char *key) {
    size_t count = json_array_size(take(input, key, JSON_ARRAY, "an array"));
    if (count <= ITEM_LIMIT)
        return count;
    fail_type(input, key, text_format(input->ctx->arena, "an array of at most %d items", ITEM_LIMIT));
    return 0;
}

TextList input_texts(Input *input, const char *key) {
    TextList texts = {0};
    for (size_t i = 0, count = input_count(input, key); i < count; i++) {
        const char *text = json_string_value(json_array_get(json_object_get(input->object, key), i));
        if (text)
            text_list_add(input->ctx->arena, &texts, unicode_tidy(input->ctx->arena, text));
        else
            fail_type(input, key, "an array of strings");
    }
    return texts;
}

Input input_object(Input *input, const char *key) {
    return (Input){.ctx = input->ctx,
                   .object = take(input, key, JSON_OBJECT, "an object"),
                   .prefix = text_format(input->ctx->arena, "%s.", field_name(input, key))};
}

Input input_item(Input *input, const char *key, size_t index) {
    const json_t *item = json_array_get(json_object_get(input->object, key), index);
    if (!json_is_object(item))
        fail_type(input, key, "an array of objects");
    return (Input){.ctx = input->ctx,
                   .object = item,
                   .prefix = text_format(input->ctx->arena, "%s[%zu].", field_name(input, key), index)};
}

bool input_finish(Input *input) {
    Arena *arena = input->ctx->arena;
    const char *known = input->read.count
                            ? text_format(arena, "The fields are: %s", text_join(arena, input->read, ", "))
                            : "This call takes none";
    json_t *object = (json_t *)input->object;
    size_t unknown = 0;
    for (void *at = json_object_iter(object); at && unknown < UNKNOWN_KEYS_SHOWN;
         at = json_object_iter_next(object, at)) {
        if (text_list_has(input->read, json_object_iter_key(at)))
            continue;
        unknown++;
        fail_field(input->ctx, field_name(input, json_object_iter_key(at)), "Unknown field. %s", known);
    }
    return !failed(input->ctx);
}
