#include "manual/manual.h"

#include "manual/yaml_tree.h"
#include "support/scratch.h"

static const char *outline_of(Arena *arena, const char *source) {
    Markdown markdown = markdown_read(arena, source);
    Buffer out = {.arena = arena};
    for (size_t i = 0; i < markdown.pieces.count; i++) {
        const Piece *piece = &markdown.pieces.items[i];
        if (piece->text)
            buffer_format(&out, "'%s'", piece->text);
        else
            buffer_add(&out, piece->closes ? ")" : text_format(arena, "%s(", piece->kind));
    }
    return buffer_text(&out);
}

static void reads_lists_tables_and_html_as_text(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"- a\r\n- **b**\r\n", "bullets(item('a')item(strong('b')))"},
        {"1. a\n\n2. b\n", "numbers(item(paragraph('a'))item(paragraph('b')))"},
        {"| | a |\n|---|---|\n| b | `c\\|d` |\n", "table(header_row(cell()header_cell('a'))row(cell('b')cell('c|d')))"},
        {"a <b> ![c](d.png)", "paragraph('a ''<b>'' ''c')"},
        {"<script>\n</script>", "'<script>\n</script>\n'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(outline_of(ctx->arena, CASES[i][0]), CASES[i][1]);
}

static void gives_each_heading_an_anchor_of_its_own(void **state) {
    Context *ctx = *state;
    Markdown markdown = markdown_read(ctx->arena, "before\n# 1. What's `a_b`?\none\ntwo\n\nthree\n## API\n## API\n");
    assert_int_equal(markdown.sections.count, 3);
    assert_string_equal(markdown.sections.items[0].anchor, "1-whats-a_b");
    assert_string_equal(markdown.sections.items[0].text, "one two three");
    assert_string_equal(markdown.sections.items[1].anchor, "api");
    assert_string_equal(markdown.sections.items[2].anchor, "api-1");
}

static void keeps_only_links_that_lead_somewhere_in_the_console(void **state) {
    Context *ctx = *state;
    static const char *const CASES[][2] = {
        {"jobs.md#api", "/docs/jobs#api"},
        {"README.md", "/docs"},
        {"openapi.yaml", "/docs/api-reference"},
        {"../../README.md", "none"},
        {"../operator/limits.md", "/docs/limits"},
        {"../README.md", "/docs"},
        {"mailto:a.md", "none"},
        {"javascript:void(0)", "none"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_string_equal(text_or(manual_link_url(ctx->arena, CASES[i][0]), "none"), CASES[i][1]);
}

static void names_the_line_of_bad_yaml(void **state) {
    Context *ctx = *state;
    assert_null(yaml_tree_read(ctx, "a.yaml", bytes_of("a: 1\nb: : ]\n")));
    assert_true(text_starts_with(ctx->error.message, "a.yaml, line 2: "));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_lists_tables_and_html_as_text),
        SCRATCH_TEST(gives_each_heading_an_anchor_of_its_own),
        SCRATCH_TEST(keeps_only_links_that_lead_somewhere_in_the_console),
        SCRATCH_TEST(names_the_line_of_bad_yaml),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
