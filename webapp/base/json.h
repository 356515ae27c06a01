// jansson, with trees that belong to an arena.
#pragma once

#include <jansson.h>

#include "base/buffer.h"
#include "base/context.h"

// Hands the caller's reference to the arena.
json_t *json_keep(Arena *arena, json_t *value);

// The tree belongs to the context's arena. Fails with ERROR_MALFORMED, naming the line and column.
json_t *json_parse(Context *ctx, Bytes text);

// Compact.
char *json_print(Arena *arena, const json_t *value);

// New references, for `json_pack("o")` and the `_new` setters. NULL text and a time of 0 give JSON's null.
json_t *json_text(const char *text);
json_t *json_time(Time time);
json_t *json_texts(TextList list);

// Lenient readers for trees that Drover wrote itself: what is absent or of another type gives NULL, 0 or nothing.
const char *json_get_text(const json_t *object, const char *key);
int64_t json_get_int(const json_t *object, const char *key);
bool json_get_bool(const json_t *object, const char *key);
TextList json_get_texts(Arena *arena, const json_t *object, const char *key);

// `json_pack`, kept by the arena.
#define JSON_MAKE(arena, ...) json_keep(arena, json_pack(__VA_ARGS__))
