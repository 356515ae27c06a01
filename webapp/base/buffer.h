// Bytes that grow in an arena: `Buffer out = {.arena = arena};`. They are always followed by a NUL.
#pragma once

#include "base/arena.h"

// Bytes that may hold NUL, such as an upload or a key.
typedef struct {
    const char *data;
    size_t size;
} Bytes;

typedef struct {
    Arena *arena;
    char *data;
    size_t size;
    size_t capacity;
} Buffer;

// Makes room for `size` more bytes at once. Adding does so too, in steps.
void buffer_reserve(Buffer *buffer, size_t size);

void buffer_add_bytes(Buffer *buffer, const void *data, size_t size);
void buffer_add(Buffer *buffer, const char *text);
void buffer_add_char(Buffer *buffer, char character);
void buffer_format(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Never NULL.
const char *buffer_text(const Buffer *buffer);
Bytes buffer_bytes(const Buffer *buffer);

// NULL gives no bytes.
Bytes bytes_of(const char *text);
