#include "support/scratch.h"

#include <arpa/inet.h>

#include "base/buffer.h"
#include "providers/local/ports.h"

#define RULES(...)                                                                                                     \
    ((LocalRuleList){.items = (LocalRule[]){__VA_ARGS__},                                                              \
                     .count = sizeof((LocalRule[]){__VA_ARGS__}) / sizeof(LocalRule)})

static const char ANYWHERE[] = "0.0.0.0/0";

static const char *published(void **state, LocalRuleList rules) {
    const Context *ctx = *state;
    Buffer text = {.arena = ctx->arena};
    PortPairs pairs = ports_published(ctx->arena, rules, PORTS_FIRST_FOR_SSH);
    for (size_t i = 0; i < pairs.count; i++)
        buffer_format(&text, "%s%d>%d", i ? " " : "", pairs.items[i].outside, pairs.items[i].inside);
    return buffer_text(&text);
}

static bool allows(LocalRuleList rules, int port, const char *client) {
    return ports_allow(rules, port, (struct in_addr){inet_addr(client)});
}

static void test_low_ports_move_and_ssh_comes_first(void **state) {
    assert_string_equal(published(state, RULES({"tcp", 8888, 8889, ANYWHERE}, {"tcp", 21, 23, ANYWHERE})),
                        "2222>22 8888>8888 8889>8889 10021>21 10023>23");
}

static void test_only_tcp_is_published(void **state) {
    assert_string_equal(published(state, RULES({"udp", 22, 53, ANYWHERE}, {"icmp", 0, 0, ANYWHERE})), "");
}

static void test_a_wide_rule_publishes_only_ssh(void **state) {
    assert_string_equal(published(state, RULES({"tcp", 1, 65535, ANYWHERE})), "2222>22");
    assert_string_equal(published(state, RULES({"any", 0, 0, ANYWHERE})), "2222>22");
    assert_string_equal(published(state, RULES({"tcp", 3000, 3100, ANYWHERE})), "");
}

static void test_no_port_takes_the_place_of_another(void **state) {
    assert_string_equal(published(state, RULES({"tcp", 2222, 2222, ANYWHERE})), "");
    assert_string_equal(published(state, RULES({"tcp", 80, 80, ANYWHERE}, {"tcp", 10080, 10080, ANYWHERE})),
                        "10080>80");
}

static void test_the_number_of_ports_is_bounded(void **state) {
    const Context *ctx = *state;
    LocalRuleList rules = {0};
    for (int first = 3000; first < 4000; first += PORTS_WIDEST_RULE)
        *LIST_PUSH(ctx->arena, &rules) = (LocalRule){"tcp", first, first + PORTS_WIDEST_RULE - 1, ANYWHERE};
    assert_int_equal(ports_published(ctx->arena, rules, PORTS_FIRST_FOR_SSH).count, PORTS_MOST);
}

static void test_a_client_needs_one_rule_for_both_port_and_source(void **state) {
    (void)state;
    LocalRuleList rules = RULES({"tcp", 22, 22, "127.0.8.0/21"}, {"tcp", 80, 80, ANYWHERE}, {"any", 0, 0, "127.9.9.9"},
                                {"udp", 22, 22, ANYWHERE});
    assert_true(allows(rules, 22, "127.0.8.0"));
    assert_true(allows(rules, 22, "127.0.15.255"));
    assert_false(allows(rules, 22, "127.0.7.255"));
    assert_false(allows(rules, 22, "127.0.16.0"));
    assert_true(allows(rules, 80, "127.0.16.0"));
    assert_true(allows(rules, 443, "127.9.9.9"));
    assert_false(allows(rules, 443, "127.9.9.8"));
}

static void test_a_range_that_is_not_ipv4_allows_nobody(void **state) {
    (void)state;
    const char *ranges[] = {"::/0", "", NULL, "127.0.0.1/33", "127.0.0.1/", "127.0.0.1/8/8"};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        assert_false(allows(RULES({"tcp", 22, 22, ranges[i]}), 22, "127.0.0.1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(test_low_ports_move_and_ssh_comes_first),
        SCRATCH_TEST(test_only_tcp_is_published),
        SCRATCH_TEST(test_a_wide_rule_publishes_only_ssh),
        SCRATCH_TEST(test_no_port_takes_the_place_of_another),
        SCRATCH_TEST(test_the_number_of_ports_is_bounded),
        cmocka_unit_test(test_a_client_needs_one_rule_for_both_port_and_source),
        cmocka_unit_test(test_a_range_that_is_not_ipv4_allows_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
