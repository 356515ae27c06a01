#include "manual/api_reference.h"

#include <stdlib.h>
#include <string.h>

#include "manual/api_schema.h"
#include "manual/markdown.h"

static const char *const METHODS[] = {"GET", "POST", "PUT", "PATCH", "DELETE"};

typedef struct {
    const char *method;
    const char *path;
    const char *tag;
    const char *summary;
    json_t *operation;
    json_t *path_item;
} Call;

typedef LIST_OF(Call) CallList;

// Those of one tag, or all for NULL.
static CallList calls_of(Arena *arena, json_t *openapi, const char *wanted) {
    CallList calls = {0};
    const char *path;
    json_t *item;
    json_object_foreach(json_object_get(openapi, "paths"), path, item) {
        for (size_t i = 0; i < COUNT_OF(METHODS); i++) {
            json_t *operation = json_object_get(item, text_lower(arena, METHODS[i]));
            const char *tag =
                text_or(json_string_value(json_array_get(json_object_get(operation, "tags"), 0)), "Other");
            const char *summary = text_or(json_get_text(operation, "summary"), path);
            if (operation && (!wanted || text_equal(tag, wanted)))
                *LIST_PUSH(arena, &calls) = (Call){METHODS[i], path, tag, summary, operation, item};
        }
    }
    return calls;
}

static int compare_texts(const void *left, const void *right) {
    return strcasecmp(*(const char *const *)left, *(const char *const *)right);
}

TextList api_reference_tags(Arena *arena, json_t *openapi) {
    CallList calls = calls_of(arena, openapi, NULL);
    TextList tags = {0};
    FOR_EACH (call, calls)
        if (!text_list_has(tags, call->tag))
            text_list_add(arena, &tags, call->tag);
    if (tags.items)
        qsort(tags.items, tags.count, sizeof(*tags.items), compare_texts);
    return tags;
}

const char *api_reference_page_name(Arena *arena, const char *tag) {
    return text_format(arena, "api-reference-%s", markdown_anchor(arena, tag));
}

const char *api_reference_index(Arena *arena, json_t *openapi) {
    Buffer out = {.arena = arena};
    buffer_format(&out, "# API reference\n\n%s\n\n",
                  text_or(json_get_text(json_object_get(openapi, "info"), "description"), ""));
    buffer_add(&out,
               "These pages are made from [the OpenAPI file](/docs/openapi.yaml), which client generators read.\n\n");
    TextList tags = api_reference_tags(arena, openapi);
    FOR_EACH_TEXT (tag, tags) {
        buffer_format(&out, "## %s\n\n| Call | Request |\n|---|---|\n", tag);
        CallList calls = calls_of(arena, openapi, tag);
        for (const Call *call = calls.items; call < calls.items + calls.count; call++)
            buffer_format(&out, "| [%s](/docs/%s#%s) | `%s %s` |\n", call->summary,
                          api_reference_page_name(arena, call->tag), markdown_anchor(arena, call->summary),
                          call->method, call->path);
        buffer_add(&out, "\n");
    }
    return buffer_text(&out);
}

// The path shows its own parameters, so only those that say more are listed.
static void add_parameters(ApiWriter *writer, const Call *call) {
    json_t *all = json_keep(writer->arena, json_array());
    json_array_extend(all, json_object_get(call->path_item, "parameters"));
    json_array_extend(all, json_object_get(call->operation, "parameters"));
    size_t listed = 0;
    for (size_t i = 0; i < json_array_size(all); i++) {
        json_t *parameter = api_resolve(writer, json_array_get(all, i));
        const char *place = text_or(json_get_text(parameter, "in"), "query");
        const char *description = json_get_text(parameter, "description");
        if (text_equal(place, "path") && !description)
            continue;
        if (listed++ == 0)
            buffer_add(&writer->out, "| Parameter | Type | Notes |\n|---|---|---|\n");
        api_schema_row(writer, text_or(json_get_text(parameter, "name"), ""), json_object_get(parameter, "schema"),
                       text_format(writer->arena, "In the %s. %s", place, text_or(description, "")),
                       text_equal(json_get_text(parameter, "required"), "true"));
    }
    buffer_add(&writer->out, "\n");
}

// A request's body, or an answer.
static void add_message(ApiWriter *writer, const char *label, json_t *message) {
    const char *description = json_get_text(message, "description");
    buffer_format(&writer->out, "**%s** %s", label, text_or(description, ""));
    json_t *content = json_object_get(message, "content");
    const char *media_type;
    json_t *media;
    json_object_foreach(content, media_type, media) {
        buffer_add(&writer->out, description ? " · " : "");
        if (text_ends_with(media_type, "json"))
            buffer_add(&writer->out, api_schema_type(writer, json_object_get(media, "schema")));
        else
            buffer_format(&writer->out, "`%s`", media_type);
        description = media_type;
    }
    buffer_add(&writer->out, "\n\n");
    api_schema_fields(writer, json_object_get(json_object_get(content, "application/json"), "schema"));
}

static void add_call(ApiWriter *writer, const Call *call) {
    buffer_format(&writer->out, "## %s\n\n```\n%s %s\n```\n\n%s\n\n", call->summary, call->method, call->path,
                  text_or(json_get_text(call->operation, "description"), ""));
    add_parameters(writer, call);
    json_t *body = api_resolve(writer, json_object_get(call->operation, "requestBody"));
    if (body)
        add_message(writer, "Body", body);
    const char *status;
    json_t *answer;
    json_object_foreach(json_object_get(call->operation, "responses"), status, answer) {
        add_message(writer, text_equal(status, "default") ? "Otherwise" : status, api_resolve(writer, answer));
    }
}

const char *api_reference_page(Arena *arena, json_t *openapi, const char *tag) {
    ApiWriter writer = {.arena = arena, .openapi = openapi, .out = {.arena = arena}};
    buffer_format(&writer.out, "# %s API\n\nThe [API reference](openapi.yaml) has the rules that all calls share.\n\n",
                  tag);
    CallList calls = calls_of(arena, openapi, tag);
    FOR_EACH (call, calls)
        add_call(&writer, call);
    api_schema_sections(&writer);
    return buffer_text(&writer.out);
}
