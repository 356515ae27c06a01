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

static void reads_quotes_and_comments_after_a_value(void **state) {
    static const char *const CASES[][2] = {
        {"a b  # note", "a b"}, {"\"a b\"", "a b"},   {"\"a # b\"  # \"note\"", "a # b"},
        {"a#b #c", "a#b #c"},   {"\"a\"b\"", "a\"b"}, {"\"open", "\"open"},
        {"\"", "\""},           {"# note", ""},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        const Settings *settings = load_from(ctx, text_format(ctx->arena, "oidc_title = %s\n", CASES[i][0]));
        assert_string_equal(text_or(settings->oidc_title, ""), CASES[i][1]);
    }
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

#define CLIENT "oidc_client_id = a\noidc_client_secret = b\n"

static void refuses_settings_that_cannot_work(void **state) {
    static const char *const CASES[][2] = {
        {"smtp_url = mail.example.org", "smtp_url must be like"},
        {"smtp_url = smtp://a:b@mail.example.org", "put the credentials in smtp_user"},
        {"smtp_url = smtp://mail.example.org", "needs mail_from"},
        {"smtp_url = smtp://mail.example.org\nsmtp_user = a", "set both or neither"},
        {"webhook_ranges = 10.0.0.0/8, intranet", "webhook_ranges: \"intranet\""},
        {"oidc_issuer = https://id.example.org", "set all three or none"},
        {CLIENT "oidc_issuer = http://id.example.org", "Only loopback"},
        {CLIENT "oidc_issuer = http://127.0.0.1.example.org", "Only loopback"},
        {CLIENT "oidc_issuer = https://a:b@id.example.org", "must be like"},
        {CLIENT "oidc_issuer = https://id.example.org/.well-known/openid-configuration", "leave out"},
        {CLIENT "oidc_issuer = http://[::1]:81\noidc_scopes = openid,email", "must include openid"},
        {"first_member_id = 60000", "must not be above"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_null(load_from(*state, CASES[i][0]));
        assert_non_null(strstr(error_take(*state).message, CASES[i][1]));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(reads_a_file_saved_on_windows),        SCRATCH_TEST(reads_quotes_and_comments_after_a_value),
        SCRATCH_TEST(names_the_line_of_an_unknown_setting), SCRATCH_TEST(gives_the_range_for_a_bad_number),
        SCRATCH_TEST(refuses_settings_that_cannot_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
