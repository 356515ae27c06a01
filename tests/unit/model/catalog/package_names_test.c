#include "model/catalog/package_names.h"

#include <string.h>

#include "support/scratch.h"

static const char *names_of(Context *ctx, const char *typed) {
    return text_join(ctx->arena, package_names_read(ctx, "packages", (TextList){.items = &typed, .count = 1}), " ");
}

static void a_list_is_read_as_people_type_it(void **state) {
    Context *ctx = *state;
    static const char *const TYPED[] = {
        "ffmpeg g++ python3.13-tk",
        " ffmpeg,g++ , python3.13-tk,",
        "\xef\xbb\xbf"
        "FFmpeg\r\n\r\ng++\r\npython3.13-tk\r\n",
        "ffmpeg \\\n  g++ \\\n  python3.13-tk ffmpeg",
        "# video, audio\nffmpeg;\tg++\xc2\xa0python3.13-tk # for plots",
    };
    for (size_t i = 0; i < COUNT_OF(TYPED); i++)
        assert_string_equal(names_of(ctx, TYPED[i]), "ffmpeg g++ python3.13-tk");
    assert_string_equal(names_of(ctx, " \n, "), "");
    assert_false(failed(ctx));
}

static void what_apt_would_take_for_more_than_a_name_is_refused_by_name(void **state) {
    Context *ctx = *state;
    static const char *const WRONG[] = {"-y",      "--purge", "slurmd-", "slurmd=25.05", "slurmd/sid", "slurmd:i386",
                                        "./a.deb", "lib*",    "~i",      "gnome^",       "$(id)",      "numpy>=2"};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_string_equal(names_of(ctx, text_format(ctx->arena, "jq %s", WRONG[i])), "");
        assert_non_null(strstr(error_take(ctx).message, WRONG[i]));
    }
}

static void the_limit_counts_different_names(void **state) {
    Context *ctx = *state;
    TextList typed = {0};
    for (int i = 0; i < 2 * FURTHER_PACKAGE_LIMIT; i++)
        text_list_format(ctx->arena, &typed, "tool%d", i / 2);
    assert_int_equal(package_names_read(ctx, "packages", typed).count, FURTHER_PACKAGE_LIMIT);
    text_list_add(ctx->arena, &typed, "another");
    assert_int_equal(package_names_read(ctx, "packages", typed).count, 0);
    assert_string_equal(error_in_field(&ctx->error, "packages"), "Name at most 100 packages");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_list_is_read_as_people_type_it),
        SCRATCH_TEST(what_apt_would_take_for_more_than_a_name_is_refused_by_name),
        SCRATCH_TEST(the_limit_counts_different_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
