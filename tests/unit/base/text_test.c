#include "support/scratch.h"

#include "base/unicode.h"

#define RAW(literal) ((Bytes){literal, sizeof(literal) - 1})

static void splits_and_joins(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    assert_string_equal(text_join(arena, text_split(arena, "a,,b,", ','), "|"), "a||b|");
    assert_int_equal(text_split(arena, "", ',').count, 0);
    assert_string_equal(text_join(arena, text_words(arena, " a \t b\r\n"), "|"), "a|b");
}

static void names_the_first_and_counts_the_rest(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    TextList names = text_words(arena, "a b c");
    assert_string_equal(text_name_some(arena, names, 3), "a, b, c");
    assert_string_equal(text_name_some(arena, names, 2), "a, b and 1 more");
    assert_string_equal(text_name_first(arena, names, 10), "a, b, c and 7 more");
    assert_string_equal(text_name_some(arena, (TextList){0}, 2), "");
}

static void reads_only_whole_numbers_in_range(void **state) {
    (void)state;
    int64_t value = 0;
    assert_true(text_to_int("-12", -20, 20, &value));
    assert_int_equal(value, -12);
    const char *const refused[] = {NULL, "", "-", " 1", "1 ", "1.0", "0x1", "21", "99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(text_to_int(refused[i], -20, 20, &value));
}

static void scrubs_what_is_not_utf8(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    assert_string_equal(unicode_scrub(arena, RAW("é\xff\0z")), "é��z");
    assert_false(unicode_is_valid(RAW("\xc0\xaf")));
    assert_false(unicode_is_valid(RAW("\xed\xa0\x80")));
    assert_false(unicode_is_valid(RAW("\xe2\x82")));
    assert_true(unicode_is_valid(RAW("€😀")));
}

static void reads_files_as_editors_save_them(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const Bytes files[] = {
        RAW("é\nx\n"),
        RAW("\xEF\xBB\xBFé\r\nx\r\n"),
        RAW("é\rx\r"),
        RAW("\xFF\xFE\0\0\xE9\0\0\0\n\0\0\0x\0\0\0\n\0\0\0"),
        RAW("\0\0\xFE\xFF\0\0\0\xE9\0\0\0\n\0\0\0x\0\0\0\n"),
        RAW("\xFF\xFE\xE9\0\r\0\n\0x\0\r\0\n\0"),
        RAW("\xFE\xFF\0\xE9\0\n\0x\0\n"),
    };
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_string_equal(unicode_from_file(arena, files[i]), "é\nx\n");
    assert_string_equal(unicode_from_file(arena, RAW("\xFF\xFE\xAC\x20\x3D\xD8\0\xDE")), "€😀");
    assert_string_equal(unicode_from_file(arena, (Bytes){0}), "");
}

static void refuses_other_files_by_line(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const struct {
        Bytes file;
        const char *fault;
    } cases[] = {
        {RAW("é\n\n# caf\xE9\né"), "Line 3 is not UTF-8 text"},
        {RAW("\xEF\xBB\xBFx\r\n\x93x\x94"), "Line 2 is not UTF-8 text"},
        {RAW("x\rx\r\xE2\x82"), "Line 3 is not UTF-8 text"},
        {RAW("x\n\xF4\x90\x80\x80"), "Line 2 is not UTF-8 text"},
        {RAW("x\0\n\0y\0"), "Line 1 is not UTF-8 text"},
        {RAW("\177ELF\2\1\1\0\0\0"), "Line 1 is not UTF-8 text"},
        {RAW("\xFF\xFEx\0\n\0\0\xD8x\0"), "Line 2 is not UTF-16LE text"},
        {RAW("\xFE\xFF\0x\0\n\0"), "Line 2 is not UTF-16BE text"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_null(unicode_from_file(arena, cases[i].file));
        assert_string_equal(unicode_file_fault(arena, cases[i].file),
                            text_format(arena, "%s. Save the file as UTF-8", cases[i].fault));
    }
}

static void tidies_a_paste(void **state) {
    assert_string_equal(unicode_tidy(((Context *)*state)->arena, "\u00a0 a\u00a0b\u200b\r\n"), "a b");
}

static void reads_and_writes_times(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    Time time;
    assert_true(clock_parse("2026-02-01 01:30:00.25+02", &time));
    assert_string_equal(clock_iso(arena, time), "2026-01-31T23:30:00.250Z");
    assert_true(clock_parse("2026-01-31T23:30:00Z", &time));
    assert_false(clock_parse("2026-01-31", &time));
    assert_null(clock_iso(arena, 0));
    assert_string_equal(clock_duration(arena, 400), "0.4 s");
    assert_string_equal(clock_duration(arena, 185000), "3 min 5 s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(splits_and_joins),
        SCRATCH_TEST(names_the_first_and_counts_the_rest),
        SCRATCH_TEST(reads_only_whole_numbers_in_range),
        SCRATCH_TEST(scrubs_what_is_not_utf8),
        SCRATCH_TEST(reads_files_as_editors_save_them),
        SCRATCH_TEST(refuses_other_files_by_line),
        SCRATCH_TEST(tidies_a_paste),
        SCRATCH_TEST(reads_and_writes_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
