#include "web/installation/openapi.h"

#include <string.h>

#include "base/json.h"
#include "model/access/idempotency.h"
#include "web/kit/reply.h"

static const char RULES[] =
    "Send `Authorization: Bearer TOKEN`. A token may do what its user may; `drover token create --user NAME` makes one.\n\n"
    "- A list has `items`, `total` and `next` (the path of the following page, or null), and takes `limit` and `offset`.\n"
    "- A refusal is `application/problem+json`: 400 for a body that cannot be read, 401 without a valid token, 403 where\n"
    "  the role lacks the right, 404 for what is missing or belongs to another project, 409 where the present state\n"
    "  forbids it, 413 past 1 MiB, 422 with `errors` for faults in fields (unknown fields too), 429 past the rate limit,\n"
    "  and 503 while the database is away.\n"
    "- Every change takes `?dry_run=true`: it is checked in full, answered with 200 and the would-be result, and undone.\n"
    "- The dry run of an action, a purchase or an import answers `preview`. Send it back with the real call, which then\n"
    "  gets 409 and does nothing if the jobs, nodes, size, price or request have changed. It is optional.\n"
    "- Every change takes an `Idempotency-Key` header of up to 255 bytes. For a day, the same request with the same key\n"
    "  gets the first answer again, and another request with that key gets 422. A refused request leaves its key unused.\n"
    "- Work on nodes is answered with 202 and the id of an `operation`, which can be polled.\n";

static const Field FAULT_FIELDS[] = {
    {"field", COMPUTED(FIELD_TEXT), .about = "Such as `volumes[0].mount_path`."},
    {"message", COMPUTED(FIELD_TEXT)},
    {0},
};

static const Field PROBLEM_FIELDS[] = {
    {"title", COMPUTED(FIELD_TEXT)},
    {"status", COMPUTED(FIELD_NUMBER)},
    {"detail", COMPUTED(FIELD_TEXT)},
    {"request_id", COMPUTED(FIELD_TEXT), .flags = FIELD_OPTIONAL, .about = "Finds the request in the console's log."},
    {"errors", COMPUTED(FIELD_OBJECTS), .flags = FIELD_OPTIONAL, .shape = &(const Shape){.fields = FAULT_FIELDS}},
    {0},
};

static const Field PAGING[] = {
    {"limit", COMPUTED(FIELD_NUMBER), .least = 1, .most = LISTING_SIZE_LIMIT,
     .about = "Without it, 100; for a cluster's nodes, all."},
    {"offset", COMPUTED(FIELD_NUMBER), .most = INT32_MAX, .usual = "0"},
};
static const Field SEARCH = {"q", COMPUTED(FIELD_TEXT), .most = LISTING_SEARCH_LIMIT, .about = "Text to search for."};
static const Field ORDER = {"order", COMPUTED(FIELD_TEXT), .choices = "asc|desc", .usual = "asc"};
static const Field DRY_RUN = {"dry_run", COMPUTED(FIELD_FLAG), .usual = "false"};
static const Field IDEMPOTENCY_KEY = {"Idempotency-Key", COMPUTED(FIELD_TEXT), .most = IDEMPOTENCY_KEY_LIMIT};
static const Field PREVIEW = {"preview", COMPUTED(FIELD_TEXT),
                              .about = "What the dry run answered as `preview`, or its `id`."};

typedef struct {
    Arena *arena;
    json_t *schemas;    // the named ones that have come up
    json_t *parameters; // likewise those that many calls share
} Writer;

static json_t *schema_of(Writer *writer, const Shape *shape);

static json_t *reference_to(Writer *writer, const Shape *shape) {
    if (!shape->name)
        return schema_of(writer, shape);
    if (!json_object_get(writer->schemas, shape->name))
        json_object_set_new(writer->schemas, shape->name, schema_of(writer, shape));
    return json_pack("{s:s+}", "$ref", "#/components/schemas/", shape->name);
}

static json_t *array_of(json_t *items) {
    return json_pack("{s:s, s:o}", "type", "array", "items", items);
}

// A reference cannot be null as well, so an object that can is spelt out.
static json_t *type_of(Writer *writer, const Field *field, bool is_nullable) {
    switch (field->type) {
    case FIELD_OBJECT:
        return is_nullable ? schema_of(writer, field->shape) : reference_to(writer, field->shape);
    case FIELD_OBJECTS:
        return array_of(reference_to(writer, field->shape));
    case FIELD_TEXTS:
    case FIELD_INTS:
        return array_of(json_pack("{s:s}", "type", field->type == FIELD_TEXTS ? "string" : "integer"));
    case FIELD_REALS:
        return array_of(json_pack("{s:[s, s]}", "type", "number", "null"));
    case FIELD_TIME:
        return json_pack("{s:s, s:s}", "type", "string", "format", "date-time");
    case FIELD_MONEY:
        return json_pack("{s:s, s:s}", "type", "string", "pattern", "^-?[0-9]+\\.[0-9]{2,4}$");
    case FIELD_TEXT:
        return json_pack("{s:s}", "type", "string");
    default:
        return json_pack("{s:s}", "type",
                         field->type == FIELD_FLAG   ? "boolean"
                         : field->type == FIELD_REAL ? "number"
                                                     : "integer");
    }
}

static void allow_type(json_t *schema, const char *type) {
    json_t *types = json_object_get(schema, "type");
    if (json_is_array(types))
        json_array_append_new(types, json_string(type));
    else
        json_object_set_new(schema, "type", json_pack("[O, s]", types, type));
}

static void add_bounds(Arena *arena, json_t *schema, const Field *field, bool is_nullable) {
    bool is_number = field->type == FIELD_NUMBER;
    if (field->least || (is_number && field->most))
        json_object_set_new(schema,
                            is_number                   ? "minimum"
                            : field->type == FIELD_TEXT ? "minLength"
                                                        : "minItems",
                            json_integer(field->least));
    if (field->most)
        json_object_set_new(schema,
                            is_number                   ? "maximum"
                            : field->type == FIELD_TEXT ? "maxLength"
                                                        : "maxItems",
                            json_integer(field->most));
    if (field->pattern)
        json_object_set_new(schema, "pattern", json_string(field->pattern));
    if (field->usual)
        json_object_set_new(schema, "default",
                            field->type == FIELD_TEXT ? json_string(field->usual)
                                                      : json_loads(field->usual, JSON_DECODE_ANY, NULL));
    if (!field->choices)
        return;
    json_t *choices = json_texts(text_split(arena, field->choices, '|'));
    if (is_nullable)
        json_array_append_new(choices, json_null());
    json_object_set_new(field->type == FIELD_TEXTS ? json_object_get(schema, "items") : schema, "enum", choices);
}

static json_t *schema_of_field(Writer *writer, const Field *field) {
    bool is_nullable =
        field->type == FIELD_TIME || (field->flags & (FIELD_NULLABLE | FIELD_NULL_IF_ZERO | FIELD_NULL_IF_NEGATIVE));
    json_t *schema = type_of(writer, field, is_nullable);
    if (field->flags & (FIELD_OR_NUMBER | FIELD_OR_TEXT))
        allow_type(schema, field->flags & FIELD_OR_NUMBER ? "number" : "string");
    if (is_nullable)
        allow_type(schema, "null");
    add_bounds(writer->arena, schema, field, is_nullable);
    if (field->flags & FIELD_MAP)
        schema = json_pack("{s:s, s:o}", "type", "object", "additionalProperties", schema);
    if (field->flags & FIELD_READ_ONLY)
        json_object_set_new(schema, "readOnly", json_true());
    if (field->about)
        json_object_set_new(schema, "description", json_string(field->about));
    return schema;
}

// Takes over the reference to `property`.
static void add_property(json_t *schema, const char *key, json_t *property, bool is_required) {
    if (!json_object_get(schema, "properties"))
        json_object_set_new(schema, "properties", json_object());
    json_object_set_new(json_object_get(schema, "properties"), key, property);
    if (is_required && !json_object_get(schema, "required"))
        json_object_set_new(schema, "required", json_array());
    if (is_required)
        json_array_append_new(json_object_get(schema, "required"), json_string(key));
}

static void add_properties(Writer *writer, json_t *schema, const Shape *shape) {
    const Field *fields = shape->list_fields ? shape->list_fields(writer->arena) : shape->fields;
    for (const Field *field = fields; field->type; field++) {
        bool is_required = shape->is_input ? field->flags & FIELD_REQUIRED : !(field->flags & FIELD_OPTIONAL);
        if (field->type == FIELD_PART)
            add_properties(writer, schema, field->shape);
        else
            add_property(schema, field->key, schema_of_field(writer, field), is_required);
    }
}

static json_t *schema_of(Writer *writer, const Shape *shape) {
    json_t *schema = json_pack("{s:s, s:s*}", "type", "object", "description", shape->about);
    add_properties(writer, schema, shape);
    return schema;
}

// An object with the shape's fields, to which more can be added. `shape` may be NULL.
static json_t *schema_from(Writer *writer, const Shape *shape) {
    if (shape && shape->name)
        return json_pack("{s:[o]}", "allOf", reference_to(writer, shape));
    return shape ? schema_of(writer, shape) : json_pack("{s:s}", "type", "object");
}

static json_t *content_of(const char *media_type, json_t *schema) {
    return json_pack("{s:{s:o*}}", text_or(media_type, "application/json"), "schema", schema);
}

static json_t *schema_of_answer(Writer *writer, const Route *route, bool is_dry_run) {
    const Call *call = route->call;
    json_t *schema = schema_from(writer, call->form == ANSWER_PAGE ? NULL : call->answer);
    if (call->form == ANSWER_PAGE) {
        add_property(schema, "items", array_of(reference_to(writer, call->answer)), true);
        add_property(schema, "total", json_pack("{s:s}", "type", "integer"), true);
        add_property(schema, "next", json_pack("{s:[s, s]}", "type", "string", "null"), true);
    }
    if (call->beside)
        add_properties(writer, schema, call->beside);
    if (call->form == ANSWER_OPERATION && !is_dry_run)
        add_property(schema, "operation", json_pack("{s:s}", "type", "integer"), true);
    if (is_dry_run)
        add_property(schema, "dry_run", json_pack("{s:b}", "const", true), call->status != 0);
    if (is_dry_run && (route->flags & ROUTE_PREVIEWED) &&
        !json_object_get(json_object_get(schema, "properties"), "preview"))
        add_property(schema, "preview",
                     json_pack("{s:s, s:s}", "type", "string", "description", "To send back with the real call."),
                     call->status != 0);
    if (json_object_size(schema) > 1 || !json_object_get(schema, "allOf"))
        return schema;
    json_decref(schema);
    return reference_to(writer, call->answer);
}

static void add_response(json_t *responses, const char *status, const char *description, json_t *content) {
    json_object_set_new(responses, status, json_pack("{s:s, s:o*}", "description", description, "content", content));
}

static json_t *responses_of(Writer *writer, const Route *route) {
    const Call *call = route->call;
    bool is_change = !text_equal(route->method, "GET");
    json_t *responses = json_object();
    json_t *usual =
        call->raw_answer ? json_pack("{s:s}", "type", "string") : schema_of_answer(writer, route, is_change);
    add_response(responses, "200", call->status ? "A dry run. Nothing has changed." : "OK",
                 content_of(call->raw_answer, usual));
    if (call->status)
        add_response(responses, text_format(writer->arena, "%d", call->status), http_status_title(call->status),
                     call->status == 204 ? NULL : content_of(NULL, schema_of_answer(writer, route, false)));
    json_object_set_new(responses, "default", json_pack("{s:s}", "$ref", "#/components/responses/Problem"));
    return responses;
}

static bool needs_any(const Shape *input) {
    for (const Field *field = input->fields; field && field->type; field++)
        if (field->flags & FIELD_REQUIRED)
            return true;
    return false;
}

static json_t *body_of(Writer *writer, const Route *route) {
    const Call *call = route->call;
    if (call->raw_body)
        return json_pack("{s:b, s:o}", "required", true, "content",
                         content_of(call->raw_body, call->body ? reference_to(writer, call->body) : NULL));
    bool takes_preview = (route->flags & ROUTE_PREVIEWED) && !text_equal(route->method, "DELETE");
    if (!call->body && !takes_preview)
        return NULL;
    json_t *schema = takes_preview ? schema_from(writer, call->body) : reference_to(writer, call->body);
    if (takes_preview) {
        add_property(schema, "preview", schema_of_field(writer, &PREVIEW), false);
        allow_type(json_object_get(json_object_get(schema, "properties"), "preview"), "object");
    }
    return json_pack("{s:b, s:o}", "required", call->body && needs_any(call->body), "content",
                     content_of(NULL, schema));
}

static json_t *parameter_of(Writer *writer, const char *place, Field field) {
    const char *about = field.about;
    field.about = NULL;
    return json_pack("{s:s, s:s, s:o*, s:s*, s:o}", "name", field.key, "in", place, "required",
                     text_equal(place, "path") ? json_true() : NULL, "description", about, "schema",
                     schema_of_field(writer, &field));
}

static void add_shared(Writer *writer, json_t *parameters, const char *place, Field field) {
    json_object_set_new(writer->parameters, field.key, parameter_of(writer, place, field));
    json_array_append_new(parameters, json_pack("{s:s+}", "$ref", "#/components/parameters/", field.key));
}

static json_t *parameters_of(Writer *writer, const Route *route) {
    const Call *call = route->call;
    json_t *parameters = json_array();
    for (const char *at = route->pattern; (at = strchr(at, '{')); at++) {
        const char *name = text_slice(writer->arena, at + 1, strcspn(at + 1, "}"));
        add_shared(writer, parameters, "path",
                   (Field){name, COMPUTED(text_equal(name, "id") ? FIELD_NUMBER : FIELD_TEXT),
                           .about = text_equal(name, "job") ? "Such as 812, 812_4 or 812+1." : NULL});
    }
    for (const Field *field = call->query ? call->query->fields : NULL; field && field->type; field++)
        json_array_append_new(parameters, parameter_of(writer, "query", *field));
    bool is_read = text_equal(route->method, "GET");
    for (size_t i = 0; is_read && call->form == ANSWER_PAGE && i < COUNT_OF(PAGING); i++)
        add_shared(writer, parameters, "query", PAGING[i]);
    if (call->searches)
        add_shared(writer, parameters, "query", SEARCH);
    if (call->sorts) {
        json_array_append_new(
            parameters, parameter_of(writer, "query", (Field){"sort", COMPUTED(FIELD_TEXT), .choices = call->sorts}));
        add_shared(writer, parameters, "query", ORDER);
    }
    if (route->flags & ROUTE_PREVIEWED)
        add_shared(writer, parameters, "query", PREVIEW);
    if (!is_read) {
        add_shared(writer, parameters, "query", DRY_RUN);
        add_shared(writer, parameters, "header", IDEMPOTENCY_KEY);
    }
    return parameters;
}

json_t *openapi_describe(Arena *arena, RouteList routes) {
    Writer writer = {arena, json_object(), json_object()};
    json_t *paths = json_object();
    const char *tag = NULL;
    for (const Route *route = routes.items; route && route < routes.items + routes.count; route++) {
        const Call *call = route->call;
        if (!call)
            continue;
        tag = text_or(call->tag, tag);
        if (!json_object_get(paths, route->pattern))
            json_object_set_new(paths, route->pattern, json_object());
        json_t *operation = json_pack("{s:s, s:s, s:s*, s:[s]}", "operationId", call->id, "summary", call->summary,
                                      "description", call->about, "tags", tag);
        JSON_SET(operation, "{s:o, s:o*}", "parameters", parameters_of(&writer, route), "requestBody",
                 body_of(&writer, route));
        json_object_set_new(operation, "responses", responses_of(&writer, route));
        json_object_set_new(json_object_get(paths, route->pattern), text_lower(arena, route->method), operation);
    }

    json_t *refusals = json_object();
    add_response(
        refusals, "Problem", "A refusal",
        content_of("application/problem+json", reference_to(&writer, &(Shape){"Problem", .fields = PROBLEM_FIELDS})));
    json_t *components =
        json_pack("{s:{s:{s:s, s:s}}, s:o, s:o, s:o}", "securitySchemes", "token", "type", "http", "scheme", "bearer",
                  "parameters", writer.parameters, "responses", refusals, "schemas", writer.schemas);
    return JSON_MAKE(arena, "{s:s, s:{s:s, s:s, s:s}, s:[{s:s}], s:[{s:[]}], s:o, s:o}", "openapi", "3.1.0", "info",
                     "title", "Drover", "version", "1", "description", RULES, "servers", "url", "/", "security",
                     "token", "paths", paths, "components", components);
}
