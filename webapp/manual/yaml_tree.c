#include "manual/yaml_tree.h"

#include <glib.h>
#include <string.h>
#include <yaml.h>

enum {
    SHORT_COLLECTION = 100, // characters, as JSON

    DEPTH_LIMIT = 32 // an alias may contain itself
};

static json_t *convert(yaml_document_t *document, const yaml_node_t *node, int depth) {
    if (!node || depth > DEPTH_LIMIT)
        return json_null();
    if (node->type == YAML_SCALAR_NODE)
        return json_text((const char *)node->data.scalar.value);
    if (node->type == YAML_SEQUENCE_NODE) {
        json_t *array = json_array();
        for (yaml_node_item_t *item = node->data.sequence.items.start; item < node->data.sequence.items.top; item++)
            json_array_append_new(array, convert(document, yaml_document_get_node(document, *item), depth + 1));
        return array;
    }
    json_t *object = json_object();
    for (yaml_node_pair_t *pair = node->data.mapping.pairs.start; pair < node->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = yaml_document_get_node(document, pair->key);
        if (key->type == YAML_SCALAR_NODE)
            json_object_set_new(object, (const char *)key->data.scalar.value,
                                convert(document, yaml_document_get_node(document, pair->value), depth + 1));
    }
    return object;
}

json_t *yaml_tree_read(Context *ctx, const char *what, Bytes text) {
    yaml_parser_t parser;
    yaml_document_t document;
    json_t *tree = NULL;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.size);
    if (yaml_parser_load(&parser, &document)) {
        tree = json_keep(ctx->arena, convert(&document, yaml_document_get_root_node(&document), 0));
        yaml_document_delete(&document);
    } else {
        fail(ctx, ERROR_EXTERNAL, "%s, line %zu: %s", what, parser.problem_mark.line + 1, parser.problem);
    }
    yaml_parser_delete(&parser);
    return tree;
}

// A string is quoted where YAML would otherwise read a number, a flag or null.
static int add_scalar(Arena *arena, yaml_document_t *document, const json_t *value) {
    const char *text = json_is_string(value) ? json_string_value(value) : json_print(arena, value);
    bool is_word =
        g_regex_match_simple("^([0-9.+~-]|(true|false|null|yes|no|on|off|y|n|)$)", text, G_REGEX_CASELESS, 0);
    yaml_scalar_style_t style =
        json_is_string(value) && is_word ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE;
    return yaml_document_add_scalar(document, NULL, (const yaml_char_t *)text, -1,
                                    strchr(text, '\n') ? YAML_LITERAL_SCALAR_STYLE : style);
}

static int add_node(Arena *arena, yaml_document_t *document, const json_t *value) {
    if (!json_is_array(value) && !json_is_object(value))
        return add_scalar(arena, document, value);
    bool is_short = strlen(json_print(arena, value)) <= SHORT_COLLECTION;
    int node =
        json_is_array(value)
            ? yaml_document_add_sequence(document, NULL,
                                         is_short ? YAML_FLOW_SEQUENCE_STYLE : YAML_BLOCK_SEQUENCE_STYLE)
            : yaml_document_add_mapping(document, NULL, is_short ? YAML_FLOW_MAPPING_STYLE : YAML_BLOCK_MAPPING_STYLE);
    for (size_t i = 0; i < json_array_size(value); i++)
        yaml_document_append_sequence_item(document, node, add_node(arena, document, json_array_get(value, i)));
    const char *key;
    json_t *member;
    json_object_foreach((json_t *)value, key, member) {
        int key_node = add_scalar(arena, document, json_keep(arena, json_string(key)));
        yaml_document_append_mapping_pair(document, node, key_node, add_node(arena, document, member));
    }
    return node;
}

static int collect(void *buffer, unsigned char *data, size_t size) {
    buffer_add_bytes(buffer, data, size);
    return true;
}

const char *yaml_tree_print(Arena *arena, const json_t *tree) {
    Buffer text = {.arena = arena};
    yaml_document_t document;
    yaml_emitter_t emitter;
    yaml_document_initialize(&document, NULL, NULL, NULL, true, true);
    add_node(arena, &document, tree);
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, collect, &text);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    yaml_emitter_dump(&emitter, &document);
    yaml_emitter_delete(&emitter);
    return buffer_text(&text);
}
