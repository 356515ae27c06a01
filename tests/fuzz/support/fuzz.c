#include "fuzz.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/settings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const Settings SETTINGS = {0};
    Context *ctx = context_new(&SETTINGS, NULL);
    fuzz(ctx, (Bytes){(const char *)data, size});
    context_free(ctx);
    return 0;
}

void property_is_broken(const char *file, int line, const char *property) {
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, property);
    abort();
}

const char *take_line(Arena *arena, Bytes *input) {
    const char *end = memchr(input->data, '\n', input->size);
    Bytes line = {input->data, end ? (size_t)(end - input->data) : input->size};
    size_t taken = line.size + (end != NULL);
    *input = (Bytes){input->data + taken, input->size - taken};
    return as_typed(arena, line);
}

const char *as_typed(Arena *arena, Bytes input) {
    return unicode_scrub(arena, input);
}

bool is_text(const char *text) {
    return unicode_is_valid(bytes_of(text));
}

bool has_only(const char *text, const char *characters) {
    return !text || !text[strspn(text, characters)];
}

bool same_bytes(Bytes left, Bytes right) {
    return left.size == right.size && (!left.size || memcmp(left.data, right.data, left.size) == 0);
}

bool same_texts(TextList left, TextList right) {
    for (size_t i = 0; i < left.count && i < right.count; i++)
        if (!text_equal(left.items[i], right.items[i]))
            return false;
    return left.count == right.count;
}

bool accepted(Context *ctx, bool outcome) {
    CHECK(outcome != failed(ctx));
    Error error = error_take(ctx);
    if (outcome)
        return true;
    CHECK(error.kind == ERROR_INVALID || error.kind == ERROR_MALFORMED || error.kind == ERROR_TOO_LARGE);
    CHECK(!text_is_empty(error.message) && is_text(error.message));
    for (size_t i = 0; i < error.fields.count; i++)
        CHECK(is_text(error.fields.items[i].message));
    return false;
}
