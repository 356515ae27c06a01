#include "base/terminal.h"

#include <string.h>

#include "support/scratch.h"

#define E "\033"

// "plain<bold red|styled>"
static const char *rendered(Arena *arena, const char *output, bool is_tail) {
    TerminalText shown = terminal_render(arena, bytes_of(output), is_tail);
    Buffer all = {.arena = arena};
    FOR_EACH (span, shown.spans) {
        if (*span->style)
            buffer_format(&all, "<%s|%s>", span->style, span->text);
        else
            buffer_add(&all, span->text);
    }
    return buffer_text(&all);
}

static void assert_cases(Context *ctx, const char *const cases[][2], size_t count, bool is_tail) {
    for (size_t i = 0; i < count; i++)
        assert_string_equal(rendered(ctx->arena, cases[i][0], is_tail), cases[i][1]);
}

static const char *repeated(Arena *arena, const char *text, int times) {
    Buffer all = {.arena = arena};
    for (int i = 0; i < times; i++)
        buffer_add(&all, text);
    return buffer_text(&all);
}

static void the_cursor_moves_and_erases(void **state) {
    static const char *const CASES[][2] = {
        {"", ""},
        {"a\r\nb\n", "a\nb\n"},
        {"loading\rdone", "doneing"},
        {"loading\rdone" E "[K\n", "done\n"},
        {"loading" E "[2K\rok", "ok"},
        {"abcd" E "[3D" E "[1K", "  cd"},
        {"50%\b\b\b99%", "99%"},
        {"a\tb", "a       b"},
        {"a" E "[5Gb" E "[2Cc", "a   b  c"},
        {"\rone 1\n\rtwo 1" E "[A\rone 2\n\rtwo 2" E "[A\n\nend", "one 2\ntwo 2\nend"},
        {"keep\na\nb\n" E "[2F" E "[Jc", "keep\nc"},
        {E "[9Atop" E "[9B!", "top!"},
        {E "7old\nx" E "8new", "new\nx"},
        {"日本\rabcd", "abcd"},
        {"e\u0301x\b\by", "yx"},
        {"e\u0301", "e\u0301"},
    };
    assert_cases(*state, CASES, COUNT_OF(CASES), false);
}

static void styles_become_words(void **state) {
    static const char *const CASES[][2] = {
        {E "[32mok" E "[0m.", "<green|ok>."},
        {E "[1;91ma" E "[22mb" E "[39mc", "<bold red|a><red|b>c"},
        {E "[44;37ma" E "[mb" E "[90mc", "<on-blue|a>b<grey|c>"},
        {E "[38;5;196ma" E "[38;5;244mb", "<red|a><grey|b>"},
        {E "[38;2;0;200;210;1ma", "<bold cyan|a>"},
        {E "[48:2::250:220:0;4ma" E "[4:0mb", "<underline on-yellow|a><on-yellow|b>"},
        {E "[58;5;1ma" E "[38m", "a"},
        {E "[31ma\nb", "<red|a>\n<red|b>"},
        {E "[31mred\r" E "[0mR", "R<red|ed>"},
    };
    assert_cases(*state, CASES, COUNT_OF(CASES), false);
}

static void other_sequences_are_dropped(void **state) {
    static const char *const CASES[][2] = {
        {E "[?25la" E "(Bb\a\177\xc2\x9b", "ab"},
        {E "]8;;https://example.com" E "\\link" E "]8;;" E "\\", "link"},
        {E "]0;title\atext", "text"},
        {E "]0;never closed\nnext", "\nnext"},
        {"before\n" E "[H" E "[2Jafter", "before\nafter"},
        {E "[>4;1mplain" E "[3", "plain"},
        {E "[3\nnext" E, "\nnext"},
        {"bad\xff", "bad\uFFFD"},
    };
    assert_cases(*state, CASES, COUNT_OF(CASES), false);
}

static void a_tail_may_begin_anywhere(void **state) {
    static const char *const CASES[][2] = {
        {"2mcut\nwhole\n", "whole\n"},
        {";5;208m 41% of a long bar\r42%", "42%"},
        {"2mcut" E "[31mred", "<red|red>"},
        {"\x97\xa5one long line\n", "one long line\n"},
        {"\rtwo 1" E "[A\rone 2\n\rtwo 2", "one 2\ntwo 2"},
    };
    assert_cases(*state, CASES, COUNT_OF(CASES), true);
}

static void the_result_is_bounded_and_keeps_the_end(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const PIECES[] = {"line\n",    "x",        "\n",        E "[31ma" E "[32mb",
                                         E "[31ma\n", E "[999Cx", E "[999Cx\n"};
    for (size_t i = 0; i < COUNT_OF(PIECES); i++) {
        const char *output = text_format(arena, "%s" E "[mend", repeated(arena, PIECES[i], 100000));
        TerminalText shown = terminal_render(arena, bytes_of(output), false);
        size_t size = 0;
        FOR_EACH (span, shown.spans)
            size += strlen(span->text);
        assert_true(shown.is_cut);
        assert_in_range(size, 1000, TERMINAL_TEXT_LIMIT);
        assert_in_range(shown.spans.count, 1, TERMINAL_SPAN_LIMIT);
        assert_true(text_ends_with(shown.spans.items[shown.spans.count - 1].text, "end"));
    }
    assert_true(text_starts_with(rendered(arena, repeated(arena, "a line\n", 100000), false), "a line\n"));
}

int main(void) {
    const struct CMUnitTest tests[] = {SCRATCH_TEST(the_cursor_moves_and_erases), SCRATCH_TEST(styles_become_words),
                                       SCRATCH_TEST(other_sequences_are_dropped),
                                       SCRATCH_TEST(a_tail_may_begin_anywhere),
                                       SCRATCH_TEST(the_result_is_bounded_and_keeps_the_end)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
