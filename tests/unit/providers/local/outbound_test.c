#include "support/scratch.h"

#include <arpa/inet.h>
#include <net/ethernet.h>
#include <netinet/ip_icmp.h>
#include <string.h>

#include "providers/local/outbound_node.h"
#include "providers/local/packet.h"

static const char NODE[] = "10.88.0.11";
static const char OUTSIDE[] = "203.0.113.10";

static Frame frame_of(const char *from, const char *to, uint8_t protocol, uint16_t port, uint16_t fragment) {
    struct iphdr header = {.version = IPVERSION,
                           .ihl = 5,
                           .frag_off = htons(fragment),
                           .protocol = protocol,
                           .saddr = inet_addr(from),
                           .daddr = inet_addr(to)};
    Frame frame = {.size = ETH_HLEN + sizeof header + 8, .bytes = {[ETH_HLEN - 2] = ETH_P_IP >> 8}};
    memcpy(frame.bytes + ETH_HLEN, &header, sizeof header);
    memcpy(frame.bytes + ETH_HLEN + sizeof header + 2, &(uint16_t){htons(port)}, sizeof port);
    return frame;
}

static Frame tcp(const char *from, const char *to) {
    return frame_of(from, to, IPPROTO_TCP, 80, 0);
}

static PacketVerdict judge(Frame frame) {
    return packet_judge_outgoing(&frame, &(uint32_t){0}, &(uint32_t){0});
}

static bool enters(Frame frame) {
    return packet_may_enter(&frame);
}

static bool is_answered(Frame frame) {
    return packet_make_refusal(&frame, &(Frame){0});
}

static void test_special_addresses_are_closed_and_their_neighbours_are_not(void **state) {
    (void)state;
    static const char *const CLOSED[] = {"0.0.0.0",     "127.0.0.1", "127.255.0.9",     "169.254.7.7", "169.254.88.2",
                                         "10.88.3.255", "224.0.0.1", "255.255.255.255", "10.88.0.1"};
    static const char *const OPEN[] = {"1.0.0.0",   "126.255.255.255", "128.0.0.0",      "169.255.0.0",
                                       "10.88.4.0", "192.168.1.1",     "223.255.255.255"};
    for (size_t i = 0; i < COUNT_OF(CLOSED); i++)
        assert_int_equal(judge(tcp(NODE, CLOSED[i])), PACKET_REFUSE);
    for (size_t i = 0; i < COUNT_OF(OPEN); i++)
        assert_int_equal(judge(tcp(NODE, OPEN[i])), PACKET_IF_REMOTE);
}

static void test_the_name_server_takes_only_whole_packets_for_port_53(void **state) {
    (void)state;
    assert_int_equal(judge(frame_of(NODE, PACKET_NAME_SERVER, IPPROTO_UDP, 53, 0)), PACKET_PASS);
    assert_int_equal(judge(frame_of(NODE, PACKET_NAME_SERVER, IPPROTO_TCP, 53, IP_DF)), PACKET_PASS);
    assert_int_equal(judge(frame_of(NODE, PACKET_NAME_SERVER, IPPROTO_UDP, 54, 0)), PACKET_REFUSE);
    assert_int_equal(judge(frame_of(NODE, PACKET_NAME_SERVER, IPPROTO_ICMP, 53, 0)), PACKET_REFUSE);
    assert_int_equal(judge(frame_of(NODE, PACKET_NAME_SERVER, IPPROTO_UDP, 53, IP_MF)), PACKET_REFUSE);
    assert_int_equal(judge(frame_of(NODE, PACKET_NAME_SERVER, IPPROTO_UDP, 53, 1)), PACKET_REFUSE);
}

static void test_only_a_nodes_ipv4_leaves(void **state) {
    (void)state;
    assert_int_equal(judge(tcp("10.88.0.1", OUTSIDE)), PACKET_DROP);
    assert_int_equal(judge(tcp("127.0.0.1", OUTSIDE)), PACKET_DROP);
    Frame frame = tcp(NODE, OUTSIDE);
    frame.size = ETH_HLEN + sizeof(struct iphdr) - 1;
    assert_int_equal(judge(frame), PACKET_DROP);
    frame = tcp(NODE, OUTSIDE);
    memcpy(frame.bytes + ETH_HLEN - 2, &(uint16_t){htons(ETH_P_IPV6)}, 2);
    assert_int_equal(judge(frame), PACKET_DROP);
}

static void test_nothing_from_outside_passes_for_the_console_or_a_peer(void **state) {
    (void)state;
    assert_true(enters(tcp(OUTSIDE, NODE)));
    assert_false(enters(tcp("10.88.0.1", NODE)));
    assert_false(enters(tcp("10.88.0.12", NODE)));
    assert_false(enters(tcp(OUTSIDE, "10.88.0.1")));
}

static void test_no_error_answers_an_error_or_a_later_fragment(void **state) {
    (void)state;
    assert_true(is_answered(tcp(NODE, OUTSIDE)));
    assert_false(is_answered(frame_of(NODE, OUTSIDE, IPPROTO_UDP, 80, 1)));
    Frame frame = frame_of(NODE, OUTSIDE, IPPROTO_ICMP, 0, 0);
    frame.bytes[ETH_HLEN + sizeof(struct iphdr)] = ICMP_DEST_UNREACH;
    assert_false(is_answered(frame));
    frame.bytes[ETH_HLEN + sizeof(struct iphdr)] = ICMP_ECHO;
    assert_true(is_answered(frame));
}

static void test_roots_own_lines_stay_around_drovers(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    const char *first = text_format(arena, "%safter\n", outbound_node_merge(arena, "before", "one\n"));
    const char *second = outbound_node_merge(arena, first, "two\n");
    assert_non_null(strstr(second, "\ntwo\n"));
    assert_null(strstr(second, "\none\n"));
    assert_string_equal(outbound_node_merge(arena, second, "two\n"), second);
    assert_string_equal(outbound_node_merge(arena, second, NULL), "before\nafter\n");
    assert_string_equal(outbound_node_merge(arena, "untouched", NULL), "untouched");

    const char *half = "# Drover rewrites the lines from here\nmine\n";
    assert_string_equal(outbound_node_merge(arena, outbound_node_merge(arena, half, "one\n"), NULL), half);
}

static void test_a_proxy_is_shared_unless_it_has_a_password_or_is_on_loopback(void **state) {
    Arena *arena = ((Context *)*state)->arena;
    static const char *const KEPT[] = {NULL,
                                       "",
                                       "http://a:b@proxy",
                                       "http://LocalHost:3128",
                                       "127.0.1.1:3128",
                                       "http://[::1]:3128",
                                       "http://p\"\nA=b"};
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
        assert_false(outbound_node_can_share(arena, KEPT[i]));
    assert_true(outbound_node_can_share(arena, "http://proxy.example.org:3128/"));
    assert_true(outbound_node_can_share(arena, "192.0.2.7:3128"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_special_addresses_are_closed_and_their_neighbours_are_not),
        cmocka_unit_test(test_the_name_server_takes_only_whole_packets_for_port_53),
        cmocka_unit_test(test_only_a_nodes_ipv4_leaves),
        cmocka_unit_test(test_nothing_from_outside_passes_for_the_console_or_a_peer),
        cmocka_unit_test(test_no_error_answers_an_error_or_a_later_fragment),
        SCRATCH_TEST(test_roots_own_lines_stay_around_drovers),
        SCRATCH_TEST(test_a_proxy_is_shared_unless_it_has_a_password_or_is_on_loopback),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
