// Text encodings, JSON bodies, a step's output, and diffs.
#include "base/diff.h"
#include "base/json.h"
#include "model/operations/step_log.h"
#include "support/fuzz.h"

enum {
    OUTPUT_LIMIT = 64
};

// jansson has a UTF-8 decoder of its own, which takes NUL as well.
static void check_validity(Arena *arena, Bytes input) {
    bool valid = json_keep(arena, json_stringn(input.data, input.size)) && !memchr(input.data, 0, input.size);
    const char *scrubbed = unicode_scrub(arena, input);
    CHECK(unicode_is_valid(input) == valid);
    CHECK(is_text(scrubbed) && valid == same_bytes(bytes_of(scrubbed), input));
}

static void check_file(Arena *arena, Bytes input) {
    const char *text = unicode_from_file(arena, input);
    CHECK(!text != !unicode_file_fault(arena, input));
    if (!text)
        return;
    CHECK(is_text(text) && !strchr(text, '\r'));
    CHECK(text_equal(unicode_from_file(arena, bytes_of(text)), text));
    const char *tidy = unicode_tidy(arena, text);
    CHECK(is_text(tidy) && text_equal(unicode_tidy(arena, tidy), tidy));
}

static void check_output(Arena *arena, Bytes input) {
    const char *shown = step_log_printable(arena, input, OUTPUT_LIMIT);
    CHECK(is_text(shown) && unicode_length(shown) <= OUTPUT_LIMIT + strlen("[...] ") && !strpbrk(shown, "\033\r\b"));
}

static void check_json(Context *ctx, Bytes input) {
    const json_t *value = json_parse(ctx, input);
    if (accepted(ctx, value))
        CHECK(is_text(json_print(ctx->arena, value)));
}

// The halves are compared with each other: the lines that come and go must account for their difference in length.
static void check_diff(Arena *arena, Bytes input) {
    size_t half = input.size / 2;
    const char *before = text_format(arena, "%s\n", as_typed(arena, (Bytes){input.data, half}));
    const char *after = text_format(arena, "%s\n", as_typed(arena, (Bytes){input.data + half, input.size - half}));
    TextList lines = diff_lines(arena, before, after);
    size_t size = strlen(before);
    for (size_t i = 0; i < lines.count; i++) {
        size += *lines.items[i] == '+' ? strlen(lines.items[i]) : 0;
        size -= *lines.items[i] == '-' ? strlen(lines.items[i]) : 0;
    }
    CHECK(size == strlen(after) && text_equal(before, after) == (lines.count == 0));
}

void fuzz(Context *ctx, Bytes input) {
    check_validity(ctx->arena, input);
    check_file(ctx->arena, input);
    check_output(ctx->arena, input);
    check_json(ctx, input);
    check_diff(ctx->arena, input);
}
