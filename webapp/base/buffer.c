#include "base/buffer.h"

#include <stdarg.h>
#include <string.h>

#include "base/text.h"

void buffer_reserve(Buffer *buffer, size_t size) {
    char *grown = arena_alloc(buffer->arena, buffer->size + size + 1, 1);
    if (buffer->size)
        memcpy(grown, buffer->data, buffer->size);
    buffer->data = grown;
    buffer->capacity = buffer->size + size + 1;
}

void buffer_add_bytes(Buffer *buffer, const void *data, size_t size) {
    if (!size)
        return;
    if (buffer->size + size >= buffer->capacity)
        buffer_reserve(buffer, buffer->size + size * 2 + 64);
    memcpy(buffer->data + buffer->size, data, size);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
}

void buffer_add(Buffer *buffer, const char *text) {
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_char(Buffer *buffer, char character) {
    buffer_add_bytes(buffer, &character, 1);
}

void buffer_format(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_add(buffer, text_vformat(buffer->arena, format, arguments));
    va_end(arguments);
}

const char *buffer_text(const Buffer *buffer) {
    return buffer->size ? buffer->data : "";
}

Bytes buffer_bytes(const Buffer *buffer) {
    return (Bytes){buffer_text(buffer), buffer->size};
}

Bytes bytes_of(const char *text) {
    return text ? (Bytes){text, strlen(text)} : (Bytes){"", 0};
}
