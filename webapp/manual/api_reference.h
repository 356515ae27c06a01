// The API reference: an OpenAPI description, written out as Markdown (no I/O).
#pragma once

#include "base/json.h"

// The calls' tags, sorted. Each has a page.
TextList api_reference_tags(Arena *arena, json_t *openapi);

// The last part of that page's URL.
const char *api_reference_page_name(Arena *arena, const char *tag);

// What all calls share, and a list of them.
const char *api_reference_index(Arena *arena, json_t *openapi);

// The tag's calls, and every object that they take or give.
const char *api_reference_page(Arena *arena, json_t *openapi, const char *tag);
