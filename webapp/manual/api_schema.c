#include "manual/api_schema.h"

#include <string.h>

#include "manual/markdown.h"

static const struct {
    const char *keyword;
    const char *before;
    const char *after;
} BOUNDS[] = {
    {"minimum", "At least ", ""},
    {"maximum", "At most ", ""},
    {"minLength", "At least ", " characters"},
    {"maxLength", "At most ", " characters"},
    {"minItems", "At least ", " in the list"},
    {"maxItems", "At most ", " in the list"},
    {"pattern", "Matches `", "`"},
    {"default", "Default: `", "`"},
};

json_t *api_resolve(const ApiWriter *writer, json_t *value) {
    const char *reference = json_get_text(value, "$ref");
    if (!reference)
        return value;
    TextList steps = text_split(writer->arena, reference, '/');
    json_t *found = writer->openapi;
    for (size_t i = 1; i < steps.count; i++)
        found = json_object_get(found, steps.items[i]);
    return found;
}

// A keyword's value, or each of its values.
static TextList values_of(Arena *arena, json_t *schema, const char *keyword) {
    TextList values = json_get_texts(arena, schema, keyword);
    if (json_get_text(schema, keyword))
        text_list_add(arena, &values, json_get_text(schema, keyword));
    return values;
}

static const char *link_to(ApiWriter *writer, const char *reference) {
    const char *slash = strrchr(reference, '/');
    const char *name = slash ? slash + 1 : reference;
    if (!text_list_has(writer->linked, name))
        text_list_add(writer->arena, &writer->linked, name);
    return text_format(writer->arena, "[%s](#%s-object)", name, markdown_anchor(writer->arena, name));
}

static bool has_fields(json_t *schema) {
    return json_object_get(schema, "properties") || json_object_get(schema, "allOf");
}

const char *api_schema_type(ApiWriter *writer, json_t *schema) {
    Arena *arena = writer->arena;
    if (json_get_text(schema, "$ref") && has_fields(api_resolve(writer, schema)))
        return link_to(writer, json_get_text(schema, "$ref"));
    schema = api_resolve(writer, schema);
    TextList choices = values_of(arena, schema, json_object_get(schema, "enum") ? "enum" : "const");
    if (choices.count > 0)
        return text_format(arena, "`%s`", text_join(arena, choices, "`, `"));

    TextList parts = {0};
    json_t *bases = json_object_get(schema, "allOf");
    for (size_t i = 0; i < json_array_size(bases); i++)
        text_list_add(arena, &parts, api_schema_type(writer, json_array_get(bases, i)));
    if (parts.count > 0)
        return text_join(arena, parts, " and ");

    json_t *items = json_object_get(schema, "items");
    json_t *members = json_object_get(schema, "additionalProperties");
    TextList types = values_of(arena, schema, "type");
    for (size_t i = 0; i < types.count; i++) {
        if (text_equal(types.items[i], "array"))
            types.items[i] = items ? text_format(arena, "list of %s", api_schema_type(writer, items)) : "list";
        else if (text_equal(types.items[i], "object") && json_is_object(members))
            types.items[i] = text_format(arena, "map of %s", api_schema_type(writer, members));
        else if (text_equal(types.items[i], "string") && json_get_text(schema, "format"))
            types.items[i] = text_format(arena, "string (%s)", json_get_text(schema, "format"));
    }
    return text_or(text_join(arena, types, " or "), has_fields(schema) ? "object" : "any");
}

static void add_sentence(Buffer *notes, const char *text) {
    const char *line = text_join(notes->arena, text_words(notes->arena, text), " ");
    if (*line)
        buffer_format(notes, "%s%s ", line, text_ends_with(line, ".") ? "" : ".");
}

void api_schema_row(ApiWriter *writer, const char *name, json_t *schema, const char *description, bool required) {
    Arena *arena = writer->arena;
    json_t *resolved = api_resolve(writer, schema);
    Buffer notes = {.arena = arena};
    add_sentence(&notes, description);
    add_sentence(&notes, text_or(json_get_text(schema, "description"), json_get_text(resolved, "description")));
    for (size_t i = 0; i < COUNT_OF(BOUNDS); i++) {
        const char *value = json_get_text(resolved, BOUNDS[i].keyword);
        if (!text_is_empty(value))
            buffer_format(&notes, "%s%s%s. ", BOUNDS[i].before, value, BOUNDS[i].after);
    }
    TextList examples = values_of(arena, resolved, "examples");
    if (examples.count > 0)
        buffer_format(&notes, "Such as `%s`.", text_join(arena, examples, "`, `"));
    buffer_format(&writer->out, "| `%s`%s | %s | %s |\n", name, required ? " *required*" : "",
                  api_schema_type(writer, schema),
                  text_join(arena, text_split(arena, buffer_text(&notes), '|'), "\\|"));
}

static void add_rows(ApiWriter *writer, json_t *schema, const char *prefix) {
    TextList required = json_get_texts(writer->arena, schema, "required");
    const char *key;
    json_t *field;
    json_object_foreach(json_object_get(schema, "properties"), key, field) {
        const char *name = text_format(writer->arena, "%s%s", prefix, key);
        api_schema_row(writer, name, field, NULL, text_list_has(required, key));
        add_rows(writer, field, text_format(writer->arena, "%s.", name));
        add_rows(writer, json_object_get(field, "items"), text_format(writer->arena, "%s[].", name));
    }
}

void api_schema_fields(ApiWriter *writer, json_t *schema) {
    json_t *items = json_object_get(schema, "items");
    if (!json_object_get(schema, "properties") && !json_object_get(items, "properties"))
        return;
    buffer_add(&writer->out, "| Field | Type | Notes |\n|---|---|---|\n");
    add_rows(writer, schema, "");
    add_rows(writer, items, "[].");
    buffer_add(&writer->out, "\n");
}

void api_schema_sections(ApiWriter *writer) {
    json_t *schemas = json_object_get(json_object_get(writer->openapi, "components"), "schemas");
    if (writer->linked.count > 0)
        buffer_add(&writer->out, "## Objects\n\n");
    for (size_t i = 0; i < writer->linked.count; i++) {
        json_t *schema = json_object_get(schemas, writer->linked.items[i]);
        buffer_format(&writer->out, "### %s object\n\n%s\n\n", writer->linked.items[i],
                      text_or(json_get_text(schema, "description"), ""));
        if (json_object_get(schema, "allOf"))
            buffer_format(&writer->out, "It has all the fields of %s.\n\n", api_schema_type(writer, schema));
        api_schema_fields(writer, schema);
    }
}
