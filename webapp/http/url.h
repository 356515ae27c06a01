// Percent-encoding. Templates never build URLs: C does, with these.
#pragma once

#include "base/buffer.h"
#include "http/form.h"

// Safe as one path segment, and as a query's name or value.
const char *url_encode(Arena *arena, const char *text);

// `path` with the query, in which `name` is set to `value`, or left out where that is empty.
const char *url_with(Arena *arena, const char *path, const Form *query, const char *name, const char *value);

// True for a path on this site: where a redirect may lead that a request asked for.
bool url_is_local(const char *url);
