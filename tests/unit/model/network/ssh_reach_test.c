#include "model/network/cluster_network.h"
#include "model/network/ssh_reach.h"
#include "support/billed.h"
#include "support/database.h"

static void test_a_source_counts_only_if_a_connection_can_come_from_it(void **state) {
    static const Reach LOCAL = {.is_local = true, .has_ipv4 = true};
    static const Reach IPV4 = {.has_ipv4 = true};
    static const Reach IPV6 = {.has_ipv6 = true};
    static const struct {
        const Reach *reach;
        const char *source;
        bool admits;
    } CASES[] = {
        {&LOCAL, "0.0.0.0/0", true},
        {&LOCAL, "127.0.8.0/24", true},
        {&LOCAL, "64.0.0.0/2", true},
        {&LOCAL, "::/0", false},
        {&LOCAL, "::1/128", false},
        {&LOCAL, "128.0.0.0/1", false},
        {&LOCAL, "192.0.2.0/24", false},
        {&IPV4, "0.0.0.0/0", true},
        {&IPV4, "192.0.2.7/32", true},
        {&IPV4, "::/0", false},
        {&IPV4, "127.0.0.1/32", false},
        {&IPV4, "239.0.0.0/8", false},
        {&IPV6, "::/0", true},
        {&IPV6, "2001:db8::/32", true},
        {&IPV6, "0.0.0.0/0", false},
        {&IPV6, "::1/128", false},
        {&IPV6, "::ffff:192.0.2.0/120", false},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        SecurityRule rule = {.protocol = "tcp", .first_port = 22, .last_port = 22, .source = CASES[i].source};
        if (reach_admits_ssh(((Context *)*state)->arena, *CASES[i].reach, &rule) != CASES[i].admits)
            fail_msg("case %zu: %s", i, CASES[i].source);
    }
}

// On a pool site, with the group `ssh`, a machine that is registered by name, and an IPv6 address beside its own.
static const Cluster *pool_cluster(Context *ctx) {
    billed_set_up(ctx, "2026-01-01T00:00:00Z", "1000", "1");
    const Cluster *cluster = billed_run(ctx, "dual", (OrderRequest){.workers = 1});
    assert_true(db_run_script(
        ctx,
        "update sites set provider = 'pool'; update clusters set own_addresses = '{head.example}';"
        "update nodes set address = '192.0.2.10' where is_login;"
        "insert into cluster_security_groups select c.id, g.id, g.name from clusters c, security_groups g on conflict do nothing;"
        "insert into addresses (address, kind, site_id, project_id, reserved, created_at, state, cluster_id)"
        " select '2001:db8::7', 'vpc', p.site_id, c.project_id, false, now(), 'attached', c.id"
        " from clusters c join plans p on p.id = c.plan_id"));
    return cluster;
}

static bool remove_rule(Context *ctx, const Cluster *cluster, const char *source) {
    const SecurityGroup *group = security_group_find(ctx, cluster->project_id, "ssh");
    FOR_EACH (rule, group->rules)
        if (text_equal(rule->source, source))
            return security_group_remove_rule(ctx, group, rule);
    return false;
}

static void test_the_last_address_that_a_rule_reaches_stays(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = pool_cluster(ctx);
    assert_true(remove_rule(ctx, cluster, "0.0.0.0/0"));
    assert_false(remove_rule(ctx, cluster, "::/0"));
    assert_conflict(ctx, "last rule");
    assert_false(network_detach_address(ctx, cluster, ADDRESS_VPC));
    assert_conflict(ctx, "an IPv4 source");
}

static void test_an_address_that_is_leaving_does_not_count(void **state) {
    Context *ctx = *state;
    const Cluster *cluster = pool_cluster(ctx);
    assert_true(network_detach_address(ctx, cluster, ADDRESS_VPC));
    assert_false(remove_rule(ctx, cluster, "0.0.0.0/0"));
    assert_conflict(ctx, "an IPv4 source");
    assert_true(remove_rule(ctx, cluster, "::/0"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(test_a_source_counts_only_if_a_connection_can_come_from_it),
        DATABASE_TEST(test_the_last_address_that_a_rule_reaches_stays),
        DATABASE_TEST(test_an_address_that_is_leaving_does_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
