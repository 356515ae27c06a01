#include "support/scratch.h"

#include <string.h>

#include "base/files.h"
#include "base/settings.h"

static const Settings *load_from(Context *ctx, const char *text) {
    assert_true(file_write(ctx, home_path(ctx, "drover.conf"), bytes_of(text), 0600));
    return settings_load(ctx);
}

static void reads_a_file_saved_on_windows(void **state) {
    const Settings *settings =
        load_from(*state, "\xEF\xBB\xBF# note\r\nweb_workers = 7\r\npublic_url=https://a.example/\r\n");
    assert_non_null(settings);
    assert_int_equal(settings->web_workers, 7);
    assert_string_equal(settings->public_url, "https://a.example");
}

static void names_the_line_of_an_unknown_setting(void **state) {
    Context *ctx = *state;
    assert_null(load_from(ctx, "\nweb_worker = 7\n"));
    assert_non_null(strstr(ctx->error.message, "line 2: there is no setting \"web_worker\""));
}

static void gives_the_range_for_a_bad_number(void **state) {
    Context *ctx = *state;
    assert_null(load_from(ctx, "web_workers = 0\n"));
    assert_non_null(strstr(ctx->error.message, "from 1 to 256"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_a_file_saved_on_windows),
        SCRATCH_TEST(names_the_line_of_an_unknown_setting),
        SCRATCH_TEST(gives_the_range_for_a_bad_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
