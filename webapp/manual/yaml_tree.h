// YAML to a jansson tree and back, through libyaml.
#pragma once

#include "base/json.h"

// Every scalar becomes a string, and keys keep their order. The tree belongs to the context's arena. A failure names
// `what` and the line.
json_t *yaml_tree_read(Context *ctx, const char *what, Bytes text);

// The other way, with a small collection on one line.
const char *yaml_tree_print(Arena *arena, const json_t *tree);
