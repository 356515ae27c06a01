#include "web/kit/input.h"

#include <inttypes.h>
#include <string.h>

#include "base/unicode.h"
#include "model/billing/money.h"
#include "model/kit/name.h"

enum {
    ITEM_LIMIT = 2000,
    UNKNOWN_KEYS_SHOWN = 10
};

// One field on its way into its struct.
typedef struct {
    Context *ctx;
    const Field *field;
    const char *name; // as a fault names it: "volumes[0].mount_path"
    void *member;
} Slot;

static Slot slot_of(Context *ctx, const Field *field, const char *prefix, void *values) {
    return (Slot){ctx, field, text_format(ctx->arena, "%s%s", prefix, text_or(field->key, "")),
                  (char *)values + field->offset};
}

static void fail_roughly(const Slot *slot, const char *rule) {
    fail_field_roughly(slot->ctx, slot->name,
                       text_format(slot->ctx->arena, "%s %s", text_or(slot->field->label, slot->name), rule));
}

static void check_count(const Slot *slot, size_t count, const char *unit) {
    if (slot->field->most && (int64_t)count > slot->field->most)
        fail_roughly(slot, text_format(slot->ctx->arena, "may have at most %" PRId64 " %s", slot->field->most, unit));
}

static void set_text(const Slot *slot, const char *text) {
    text = slot->field->flags & FIELD_VERBATIM ? text : unicode_tidy(slot->ctx->arena, text);
    check_count(slot, unicode_length(text), "characters");
    *(const char **)slot->member = text;
}

static void set_texts(const Slot *slot, TextList texts) {
    check_count(slot, texts.count, "items");
    *(TextList *)slot->member = texts;
}

static void set_number(const Slot *slot, int64_t number) {
    const Field *field = slot->field;
    if (field->most && (number < field->least || number > field->most))
        fail_roughly(slot, text_format(slot->ctx->arena, "must be a whole number from %" PRId64 " to %" PRId64,
                                       field->least, field->most));
    *(int64_t *)slot->member = number;
}

// What is no number counts as one that is too small, so that the two are refused in the same words.
static void set_typed_number(const Slot *slot, const char *text) {
    int64_t number = slot->field->least - 1;
    if (*text && !text_to_int(text, INT64_MIN, INT64_MAX, &number) && !slot->field->most)
        fail_roughly(slot, "must be a whole number");
    if (*text)
        set_number(slot, number);
}

static void read_form(Context *ctx, const Form *form, const Shape *input, const char *prefix, void *values) {
    for (const Field *field = input->fields; field->type; field++) {
        Slot slot = slot_of(ctx, field, prefix, values);
        const char *sent = form_raw(form, slot.name);
        if (field->type == FIELD_PART || field->type == FIELD_OBJECT)
            read_form(ctx, form, field->shape, field->key ? text_format(ctx->arena, "%s.", slot.name) : prefix,
                      slot.member);
        else if (field->type == FIELD_FLAG)
            *(bool *)slot.member = !text_is_empty(sent);
        else if (field->type == FIELD_TEXTS)
            set_texts(&slot, form_texts(ctx->arena, form, slot.name));
        else if (field->type == FIELD_NUMBER)
            set_typed_number(&slot, unicode_tidy(ctx->arena, sent));
        else if (field->type == FIELD_TEXT && sent)
            set_text(&slot, sent);
    }
}

static void read_object(Context *ctx, const json_t *sent, const Shape *input, const char *prefix, void *values);

static void fail_type(const Slot *slot, const char *wanted) {
    fail_field(slot->ctx, slot->name, "%s must be %s", slot->name, wanted);
}

static bool is_array(const Slot *slot, const json_t *value) {
    if (!json_is_array(value))
        fail_type(slot, "an array");
    else if (json_array_size(value) > ITEM_LIMIT)
        fail_type(slot, text_format(slot->ctx->arena, "an array of at most %d items", ITEM_LIMIT));
    return json_is_array(value) && json_array_size(value) <= ITEM_LIMIT;
}

static void read_texts(const Slot *slot, const json_t *value) {
    Arena *arena = slot->ctx->arena;
    TextList texts = {0};
    if ((slot->field->flags & FIELD_OR_TEXT) && json_is_string(value))
        text_list_add(arena, &texts, unicode_tidy(arena, json_string_value(value)));
    else if (!is_array(slot, value))
        return;
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (json_is_string(json_array_get(value, i)))
            text_list_add(arena, &texts, unicode_tidy(arena, json_string_value(json_array_get(value, i))));
        else
            fail_type(slot, "an array of strings");
    }
    set_texts(slot, texts);
}

static void read_objects(const Slot *slot, const json_t *value) {
    const Shape *shape = slot->field->shape;
    size_t count = is_array(slot, value) ? json_array_size(value) : 0;
    AnyList list = {arena_alloc(slot->ctx->arena, count, shape->size), count, count};
    for (size_t i = 0; i < count; i++) {
        char *item = list.items + i * shape->size;
        if (shape->preset)
            memcpy(item, shape->preset, shape->size);
        if (!json_is_object(json_array_get(value, i)))
            fail_type(slot, "an array of objects");
        read_object(slot->ctx, json_array_get(value, i), shape,
                    text_format(slot->ctx->arena, "%s[%zu].", slot->name, i), item);
    }
    check_count(slot, count, "items");
    memcpy(slot->member, &list, sizeof list);
}

static void read_value(const Slot *slot, const json_t *value) {
    static const char *const WANTED[] = {[FIELD_TEXT] = "a string",
                                         [FIELD_NUMBER] = "a whole number",
                                         [FIELD_FLAG] = "true or false",
                                         [FIELD_OBJECT] = "an object"};
    Arena *arena = slot->ctx->arena;
    const Field *field = slot->field;
    if (field->type == FIELD_TEXTS)
        read_texts(slot, value);
    else if (field->type == FIELD_OBJECTS)
        read_objects(slot, value);
    else if (field->type == FIELD_TEXT && json_is_string(value))
        set_text(slot, json_string_value(value));
    else if ((field->flags & FIELD_OR_NUMBER) && json_is_number(value))
        set_text(slot, money_text_in_json(arena, value));
    else if (field->type == FIELD_NUMBER && json_is_integer(value))
        set_number(slot, json_integer_value(value));
    else if (field->type == FIELD_FLAG && json_is_boolean(value))
        *(bool *)slot->member = json_is_true(value);
    else if (field->type == FIELD_OBJECT && json_is_object(value))
        read_object(slot->ctx, value, field->shape, text_format(arena, "%s.", slot->name), slot->member);
    else
        fail_type(slot, WANTED[field->type]);
}

static void read_fields(Context *ctx, const json_t *sent, const Shape *input, const char *prefix, void *values,
                        TextList *keys) {
    for (const Field *field = input->fields; field->type; field++) {
        Slot slot = slot_of(ctx, field, prefix, values);
        if (field->type == FIELD_PART) {
            read_fields(ctx, sent, field->shape, prefix, slot.member, keys);
            continue;
        }
        text_list_add(ctx->arena, keys, field->key);
        const json_t *value = json_object_get(sent, field->key);
        if (value && !json_is_null(value))
            read_value(&slot, value);
        else if (value && (field->flags & FIELD_NULLABLE))
            set_text(&slot, "");
    }
}

// An unknown key is refused, so that a misspelt option is not silently ignored.
static void read_object(Context *ctx, const json_t *sent, const Shape *input, const char *prefix, void *values) {
    TextList keys = {0};
    read_fields(ctx, sent, input, prefix, values, &keys);
    if (input->settle)
        input->settle(ctx, prefix, sent, values);
    json_t *object = (json_t *)sent;
    size_t unknown = 0;
    for (void *at = json_object_iter(object); at && unknown < UNKNOWN_KEYS_SHOWN;
         at = json_object_iter_next(object, at)) {
        if (text_list_has(keys, json_object_iter_key(at)))
            continue;
        unknown++;
        fail_field(ctx, text_format(ctx->arena, "%s%s", prefix, json_object_iter_key(at)),
                   "Unknown field. The fields are: %s", text_join(ctx->arena, keys, ", "));
    }
}

// A text with a label needs no rule in the model: it is one line, within its limit, and there if it is required.
static void check_labelled(Context *ctx, const Shape *input, void *values) {
    for (const Field *field = input->fields; field->type; field++) {
        if (!field->label || field->type != FIELD_TEXT)
            continue;
        const char *text = *(const char **)slot_of(ctx, field, "", values).member;
        if (!text_is_empty(text) || (field->flags & FIELD_REQUIRED))
            label_check(ctx, field->key, field->label, text, field->most ? (size_t)field->most : LABEL_LIMIT);
    }
}

bool input_read(Request *request, const Shape *input, void *values) {
    Context *ctx = request->ctx;
    if (request_is_read(request))
        return false;
    if (request->json)
        read_object(ctx, request->json, input, "", values);
    else
        read_form(ctx, &request->form, input, "", values);
    bool is_read = !failed(ctx) || ctx->error.kind == ERROR_INVALID;
    FOR_EACH (field, ctx->error.fields)
        is_read = is_read && field->is_rough;
    check_labelled(ctx, input, values);
    return is_read;
}

void input_read_group(const Request *request, const Shape *input, const char *prefix, void *values) {
    read_form(request->ctx, &request->form, input, prefix, values);
}

void query_read(const Request *request, const Shape *input, void *values) {
    read_form(request->ctx, &request->query, input, "", values);
}

bool input_has(const Request *request, const char *key) {
    const json_t *value = json_object_get(request->json, key);
    return value && !json_is_null(value);
}
