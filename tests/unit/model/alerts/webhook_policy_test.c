#include "support/scratch.h"

#include "model/alerts/webhook_policy.h"

static void assert_policy(Context *ctx, const char *addresses, const char *ranges, bool allowed) {
    TextList list = text_words(ctx->arena, addresses);
    for (size_t i = 0; i < list.count; i++)
        if (webhook_may_reach(ctx->arena, list.items[i], ranges) != allowed)
            fail_msg("%s should be %s", list.items[i], allowed ? "allowed" : "refused");
}

static void allows_only_public_addresses(void **state) {
    assert_policy(*state, "9.9.9.9 172.15.255.255 172.32.0.0 100.128.0.1 2606:4700::1 ::ffff:9.9.9.9", NULL, true);
    assert_policy(*state,
                  "0.0.0.0 127.0.0.1 127.255.0.9 10.1.2.3 172.31.0.1 192.168.1.1 169.254.169.254 100.100.100.200 "
                  "168.63.129.16 224.0.0.1 255.255.255.255 :: ::1 fe80::1 fe80::1%eth0 fd00:ec2::254 ff02::1 "
                  "::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::10.0.0.1 64:ff9b::a00:1 2002:7f00:1:: 2001::1 example.org",
                  NULL, false);
}

static void allows_the_operators_ranges_too(void **state) {
    assert_policy(*state, "10.1.0.7 ::ffff:10.1.0.7 fd00::5 9.9.9.9", "10.1.0.0/16, fd00::/64", true);
    assert_policy(*state, "10.2.0.7 fd01::5 127.0.0.1", "10.1.0.0/16, fd00::/64", false);
}

static void refuses_a_url_that_can_never_work(void **state) {
    Context *ctx = *state;
    static const char *const BAD[] = {"",           "example.org/hook",   "ftp://example.org/",   "file:///tmp/a",
                                      "http://a b", "http://2130706433/", "http://[::1]:80/hook", "http://a/\r\nb: c"};
    for (size_t i = 0; i < COUNT_OF(BAD); i++) {
        assert_null(webhook_check_url(ctx, BAD[i]));
        Error error = error_take(ctx);
        assert_non_null(error_in_field(&error, "url"));
    }
    assert_string_equal(webhook_check_url(ctx, "HTTPS://user:secret@example.org:8443/secret?a"), "example.org");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(allows_only_public_addresses),
        SCRATCH_TEST(allows_the_operators_ranges_too),
        SCRATCH_TEST(refuses_a_url_that_can_never_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
