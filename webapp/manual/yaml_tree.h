// YAML, read by libyaml into a jansson tree.
#pragma once

#include "base/json.h"

// Every scalar becomes a string, and keys keep their order. The tree belongs to the context's arena. A failure names
// `what` and the line.
json_t *yaml_tree_read(Context *ctx, const char *what, Bytes text);
