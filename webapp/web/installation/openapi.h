// The OpenAPI description, made from the calls' rows and their shapes.
#pragma once

#include "http/route.h"

// The tree belongs to the arena.
json_t *openapi_describe(Arena *arena, RouteList routes);
