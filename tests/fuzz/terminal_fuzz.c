// A job's output, whole and as a tail.
#include "base/terminal.h"
#include "support/fuzz.h"

static const char *checked_text(Arena *arena, Bytes output, bool is_tail) {
    TerminalText shown = terminal_render(arena, output, is_tail);
    Buffer all = {.arena = arena};
    FOR_EACH (span, shown.spans) {
        CHECK(*span->text && is_text(span->text) && has_only(span->style, "abcdefghijklmnopqrstuvwxyz- "));
        buffer_add(&all, span->text);
    }
    TextList lines = text_split(arena, buffer_text(&all), '\n');
    FOR_EACH_TEXT (line, lines)
        for (const char *at = line; *at; at++)
            CHECK((unsigned char)*at >= ' ' && *at != '\177');
    CHECK(all.size <= TERMINAL_TEXT_LIMIT && shown.spans.count <= TERMINAL_SPAN_LIMIT);
    return buffer_text(&all);
}

void fuzz(Context *ctx, Bytes input) {
    checked_text(ctx->arena, input, true);
    const char *text = checked_text(ctx->arena, input, false);
    CHECK(text_equal(checked_text(ctx->arena, bytes_of(text), false), text));
}
