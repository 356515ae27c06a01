#include "base/diff.h"

#include "base/buffer.h"
#include "support/scratch.h"

static void shows_changes_with_their_neighbours(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][3] = {
        {"a\nb\n", "a\nb", ""},
        {NULL, "a\n", "+a"},
        {"a\n", "", "-a"},
        {"a\nb\nc", "a\nx\nc", " a|-b|+x| c"},
        {"1\n2\n3\n4\n5\n6\n7\n8", "0\n2\n3\n4\n5\n6\n7\n8\n9", "-1|+0| 2| 3|...| 7| 8|+9"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(text_join(ctx->arena, diff_lines(ctx->arena, CASES[i][0], CASES[i][1]), "|"), CASES[i][2]);
}

static void loses_no_line_of_very_long_texts(void **state) {
    Context *ctx = *state;
    Buffer before = {.arena = ctx->arena};
    Buffer after = {.arena = ctx->arena};
    for (int i = 0; i < 3000; i++) {
        buffer_format(&before, "a%d\n", i);
        buffer_format(&after, "b%d\n", i);
    }
    assert_int_equal(diff_lines(ctx->arena, buffer_text(&before), buffer_text(&after)).count, 6000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(shows_changes_with_their_neighbours),
        SCRATCH_TEST(loses_no_line_of_very_long_texts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
