#include "model/network/security_rule.h"

#include "support/scratch.h"

static void rules_are_read_as_people_type_them(void **state) {
    static const struct {
        SecurityRuleText text;
        const char *expected;
    } CASES[] = {
        {{"TCP", " 22 ", "192.0.2.7"}, "tcp 22 from 192.0.2.7/32"},
        {{"tcp", "8000 – 8100", "10.1.2.3/9"}, "tcp 8000-8100 from 10.0.0.0/9"},
        {{"udp", "6817:6818", "2001:DB8::1/32\r\n"}, "udp 6817-6818 from 2001:db8::/32"},
        {{"tcp", "All", "::1"}, "tcp all from ::1/128"},
        {{"icmp", NULL, "0.0.0.0/0"}, "icmp from 0.0.0.0/0"},
        {{"any", "", "::/0"}, "any from ::/0"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        SecurityRule rule;
        security_rule_parse(ctx, &CASES[i].text, &rule);
        assert_not_failed(ctx);
        assert_string_equal(security_rule_describe(ctx->arena, &rule), CASES[i].expected);
    }
}

static void a_bad_rule_fails_the_field_at_fault(void **state) {
    static const struct {
        SecurityRuleText text;
        const char *field;
    } CASES[] = {
        {{"sctp", "22", "::/0"}, "protocol"},     {{"tcp", "", "::/0"}, "ports"},
        {{"tcp", "0", "::/0"}, "ports"},          {{"tcp", "65536", "::/0"}, "ports"},
        {{"tcp", "90-80", "::/0"}, "ports"},      {{"tcp", "80,443", "::/0"}, "ports"},
        {{"tcp", "-22", "::/0"}, "ports"},        {{"tcp", "6817", "::/0"}, "ports"},
        {{"any", "22", "::/0"}, "ports"},         {{"tcp", "22", NULL}, "source"},
        {{"tcp", "22", "10.0.0.0/33"}, "source"}, {{"tcp", "22", "10.0.0.0/"}, "source"},
        {{"tcp", "22", "010.0.0.1"}, "source"},   {{"tcp", "22", "0.0.0.0"}, "source"},
        {{"tcp", "22", "::/0 accept"}, "source"}, {{"tcp", "22", "fe80::1%eth0"}, "source"},
    };
    Context *ctx = *state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        SecurityRule rule;
        assert_false(security_rule_parse(ctx, &CASES[i].text, &rule));
        Error error = error_take(ctx);
        assert_int_equal(error.fields.count, 1);
        assert_non_null(error_in_field(&error, CASES[i].field));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(rules_are_read_as_people_type_them),
        SCRATCH_TEST(a_bad_rule_fails_the_field_at_fault),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
