#include "manual/yaml_tree.h"

#include <yaml.h>

enum {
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
