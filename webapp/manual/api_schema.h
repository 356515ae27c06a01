// JSON Schemas of an OpenAPI description, in Markdown.
#pragma once

#include "base/json.h"

typedef struct {
    Arena *arena;
    json_t *openapi;
    Buffer out;
    TextList linked; // the named schemas that `out` links to, which must follow on the same page
} ApiWriter;

// What a `$ref` into the description's components stands for; anything else as it is.
json_t *api_resolve(const ApiWriter *writer, json_t *value);

// A few words for a table's cell, such as "list of [Mount](#mount-object)".
const char *api_schema_type(ApiWriter *writer, json_t *schema);

// Adds the row `name | type | notes`. The notes are `description`, and the schema's own with its bounds and default.
void api_schema_row(ApiWriter *writer, const char *name, json_t *schema, const char *description, bool required);

// Adds a table of the schema's fields, nested ones too, unless it only names another schema.
void api_schema_fields(ApiWriter *writer, json_t *schema);

// Adds a section for each linked schema, and for those that these link to.
void api_schema_sections(ApiWriter *writer);
