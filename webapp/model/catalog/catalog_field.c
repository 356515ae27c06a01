#include "model/catalog/catalog_field.h"

#include <inttypes.h>
#include <string.h>

#include "base/unicode.h"
#include "model/access/public_key.h"
#include "model/billing/money.h"
#include "model/billing/term.h"
#include "model/catalog/signing_key.h"
#include "model/clusters/user_script.h"
#include "model/kit/name.h"

enum {
    UNKNOWN_KEYS_SHOWN = 10
};

typedef struct {
    Context *ctx;
    const CatalogField *field;
    const char *path;
} Reading;

// Each gives a new reference, or NULL after a fault.
typedef json_t *Reader(const Reading *reading, const json_t *value);

bool catalog_value_is_empty(const json_t *value) {
    return !value || json_is_null(value) || json_is_false(value) || (json_is_array(value) && !json_array_size(value)) ||
           (json_is_object(value) && !json_object_size(value));
}

static json_t *refuse(const Reading *reading, const char *demand) {
    fail_field(reading->ctx, reading->path, "%s must %s", reading->field->label, demand);
    return NULL;
}

static bool check_choice(const Reading *reading, const char *text) {
    Arena *arena = reading->ctx->arena;
    TextList choices = {0};
    for (const char *const *choice = reading->field->choices; *choice; choice++)
        text_list_add(arena, &choices, *choice);
    return text_list_has(choices, text) ||
           refuse(reading, text_format(arena, "be %s", text_join(arena, choices, " or ")));
}

static bool check_text(const Reading *reading, const char *text) {
    const CatalogField *field = reading->field;
    Context *ctx = reading->ctx;
    if (field->choices)
        return check_choice(reading, text);
    if (field->pattern && strstr(text, "//") && strpbrk(text, "@?")) // the pattern's refusal would repeat it
        return refuse(reading, "not hold a password or a query. Put a login in the machines' /etc/apt/auth.conf.d");
    if (field->pattern)
        return pattern_check(ctx, reading->path, text_lower(ctx->arena, field->label), field->pattern, text);
    if (field->type != ENTRY_LINE)
        return name_check(ctx, reading->path, field->label, text);
    if (public_key_is_private(text))
        return refuse(reading, "not hold a private key");
    return label_check(ctx, reading->path, field->label, text, (size_t)field->most);
}

static json_t *read_line(const Reading *reading, const json_t *value) {
    if (!json_is_string(value))
        return refuse(reading, "be text in quotes");
    const char *text = unicode_tidy(reading->ctx->arena, json_string_value(value));
    return check_text(reading, text) ? json_text(text) : NULL;
}

static json_t *read_script(const Reading *reading, const json_t *value) {
    if (!json_is_string(value))
        return refuse(reading, "be text in quotes");
    return json_text(user_script_check(reading->ctx, reading->path, json_string_value(value)));
}

static json_t *read_number(const Reading *reading, const json_t *value) {
    const CatalogField *field = reading->field;
    if (json_is_string(value))
        value = catalog_field_from_text(reading->ctx->arena, field, json_string_value(value));
    double number = json_number_value(value);
    if (json_is_number(value) && number >= (double)field->least && number <= (double)field->most &&
        number == (double)(int64_t)number)
        return json_integer((int64_t)number);
    return refuse(reading, text_format(reading->ctx->arena, "be a whole number from %" PRId64 " to %" PRId64,
                                       field->least, field->most));
}

static json_t *read_flag(const Reading *reading, const json_t *value) {
    return json_is_boolean(value) ? json_boolean(json_is_true(value)) : refuse(reading, "be true or false");
}

static json_t *read_words(const Reading *reading, const json_t *value) {
    Arena *arena = reading->ctx->arena;
    if (!json_is_array(value) || json_array_size(value) > CATALOG_LIST_LIMIT)
        return refuse(reading, text_format(arena, "be a list of at most %d names", CATALOG_LIST_LIMIT));
    TextList words = {0};
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *word = json_string_value(json_keep(arena, read_line(reading, json_array_get(value, i))));
        if (!word)
            return NULL;
        if (!text_list_has(words, word))
            text_list_add(arena, &words, word);
    }
    return json_texts(words);
}

static json_t *read_price(const Reading *reading, const json_t *value) {
    Context *ctx = reading->ctx;
    Money price;
    return money_parse_price(ctx, reading->path, reading->field->label, money_text_in_json(ctx->arena, value), &price)
               ? json_money(ctx->arena, price)
               : NULL;
}

static json_t *read_terms(const Reading *reading, const json_t *value) {
    Context *ctx = reading->ctx;
    if (!json_is_array(value))
        return refuse(reading, "be a list of months, like [1, 12]");
    bool offered[TERM_COUNT] = {false};
    for (size_t i = 0; i < json_array_size(value); i++) {
        const Term *term;
        if (!term_parse(ctx, reading->path, term_text_in_json(ctx->arena, json_array_get(value, i)), &term))
            return NULL;
        if (term)
            offered[term - TERMS] = true;
    }
    json_t *months = json_array();
    for (size_t i = 0; i < TERM_COUNT; i++)
        if (offered[i])
            json_array_append_new(months, json_integer(TERMS[i].months));
    return months;
}

static json_t *read_alternatives(const Reading *reading, const json_t *value) {
    if (!json_is_object(value))
        return refuse(reading, "give a list for each package; in the form, a line like \"libnccl2: libnccl*\"");
    json_t *read = json_keep(reading->ctx->arena, json_object());
    const char *package;
    const json_t *accepted;
    json_object_foreach((json_t *)value, package, accepted) {
        json_t *words = read_words(reading, accepted);
        if (!words)
            return NULL;
        json_object_set_new(read, package, words);
    }
    return json_incref(read);
}

static json_t *read_sources(const Reading *reading, const json_t *value) {
    return json_incref(reading->field->read_list(reading->ctx, reading->path, value));
}

static json_t *read_signing_key(const Reading *reading, const json_t *value) {
    if (!json_is_string(value))
        return refuse(reading, "be text in quotes");
    SigningKey key = signing_key_read(reading->ctx->arena, bytes_of(json_string_value(value)));
    if (key.fault)
        fail_field(reading->ctx, reading->path, "This key %s", key.fault);
    return key.fault ? NULL : json_text(key.armoured);
}

static Reader *const READERS[] = {
    [ENTRY_NAME] = read_line,       [ENTRY_LINE] = read_line,
    [ENTRY_PARENT] = read_line,     [ENTRY_SCRIPT] = read_script,
    [ENTRY_NUMBER] = read_number,   [ENTRY_FLAG] = read_flag,
    [ENTRY_WORDS] = read_words,     [ENTRY_PRICE] = read_price,
    [ENTRY_TERMS] = read_terms,     [ENTRY_ALTERNATIVES] = read_alternatives,
    [ENTRY_SOURCES] = read_sources, [ENTRY_SIGNING_KEY] = read_signing_key,
};

static bool is_blank(Arena *arena, const json_t *value) {
    return !value || json_is_null(value) || (json_is_string(value) && !*unicode_tidy(arena, json_string_value(value)));
}

json_t *catalog_field_read(Context *ctx, const CatalogField *field, const char *path, const json_t *value) {
    if (is_blank(ctx->arena, value))
        value = catalog_field_from_text(ctx->arena, field, field->usual);
    if ((field->flags & ENTRY_REQUIRED) && catalog_value_is_empty(value)) {
        fail_field(ctx, path, "%s is required", field->label);
        return json_null();
    }
    json_t *read = json_is_null(value) ? NULL : READERS[field->type](&(Reading){ctx, field, path}, value);
    return read ? json_keep(ctx->arena, read) : json_null();
}

json_t *catalog_fields_read(Context *ctx, const CatalogField *fields, size_t count, const char *prefix,
                            const json_t *given) {
    json_t *values = json_keep(ctx->arena, json_object());
    TextList keys = {0};
    for (const CatalogField *field = fields; field < fields + count; field++) {
        const char *path = text_format(ctx->arena, "%s%s", prefix, field->key);
        json_object_set(values, field->key, catalog_field_read(ctx, field, path, json_object_get(given, field->key)));
        text_list_add(ctx->arena, &keys, field->key);
    }
    size_t unknown = 0;
    const char *key;
    const json_t *value;
    json_object_foreach((json_t *)given, key, value) {
        if (!text_list_has(keys, key) && unknown++ < UNKNOWN_KEYS_SHOWN)
            fail_field(ctx, text_format(ctx->arena, "%s%s", prefix, key), "Unknown field. The fields are: %s",
                       text_join(ctx->arena, keys, ", "));
    }
    return values;
}

static json_t *words_from_text(Arena *arena, const char *text) {
    return json_texts(text_words(arena, text_join(arena, text_split(arena, text, ','), " ")));
}

static json_t *alternatives_from_text(Arena *arena, const char *text) {
    json_t *alternatives = json_object();
    TextList lines = text_split(arena, text, '\n');
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = text_trim(arena, lines.items[i]);
        const char *colon = strchr(line, ':');
        const char *package = colon ? text_trim(arena, text_slice(arena, line, (size_t)(colon - line))) : NULL;
        if (*line && (!package || json_object_get(alternatives, package))) {
            json_decref(alternatives);
            return json_text(text);
        }
        if (package)
            json_object_set_new(alternatives, package, words_from_text(arena, colon + 1));
    }
    return alternatives;
}

static json_t *value_from_text(Arena *arena, EntryFieldType type, const char *text) {
    const char *tidy = unicode_tidy(arena, text);
    int64_t number;
    if (type == ENTRY_FLAG)
        return json_boolean(*tidy);
    if (type == ENTRY_WORDS || type == ENTRY_TERMS)
        return words_from_text(arena, tidy);
    if (type == ENTRY_ALTERNATIVES)
        return alternatives_from_text(arena, tidy);
    if (type == ENTRY_SOURCES)
        return json_array();
    if (type == ENTRY_NUMBER && text_to_int(tidy, INT32_MIN, INT32_MAX, &number))
        return json_integer(number);
    return json_text(*tidy ? text : NULL);
}

json_t *catalog_field_from_text(Arena *arena, const CatalogField *field, const char *text) {
    return json_keep(arena, value_from_text(arena, field->type, text_or(text, "")));
}

static const char *scalar_to_text(Arena *arena, const json_t *value) {
    if (json_is_integer(value))
        return text_format(arena, "%" PRId64, (int64_t)json_integer_value(value));
    if (json_is_object(value))
        return json_get_text(value, "name");
    return json_is_true(value) ? "yes" : json_string_value(value);
}

static const char *list_to_text(Arena *arena, const json_t *list) {
    TextList words = {0};
    for (size_t i = 0; i < json_array_size(list); i++)
        text_list_add(arena, &words, scalar_to_text(arena, json_array_get(list, i)));
    return text_join(arena, words, " ");
}

const char *catalog_field_to_text(Arena *arena, const CatalogField *field, const json_t *value) {
    if (field->type != ENTRY_ALTERNATIVES)
        return json_is_array(value) ? list_to_text(arena, value) : scalar_to_text(arena, value);
    Buffer lines = {.arena = arena};
    const char *package;
    const json_t *accepted;
    json_object_foreach((json_t *)value, package, accepted) {
        buffer_format(&lines, "%s: %s\n", package, list_to_text(arena, accepted));
    }
    return buffer_text(&lines);
}
