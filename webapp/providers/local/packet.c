#include "providers/local/packet.h"

#include <arpa/inet.h>
#include <netinet/ether.h>
#include <netinet/ip_icmp.h>
#include <string.h>

#include "base/list.h"
#include "providers/local/network.h"

#define ADDRESS(a, b, c, d) ((uint32_t)(a) << 24 | (b) << 16 | (c) << 8 | (d))

enum {
    DNS_PORT = 53,
    // What follows the IP header of every packet that matters here, and what an ICMP error quotes of it.
    TRANSPORT_BYTES = 8,
};

static const struct {
    uint32_t first;
    int prefix_length;
} CLOSED_RANGES[] = {
    {ADDRESS(0, 0, 0, 0), 8}, // a connection to 0.0.0.0 goes to loopback
    {ADDRESS(127, 0, 0, 0), 8},
    {ADDRESS(169, 254, 0, 0), 16},
    {ADDRESS(224, 0, 0, 0), 3}, // multicast and broadcast
    {NETWORK_FIRST_ADDRESS, NETWORK_PREFIX_LENGTH},
    // Where Alibaba's, Azure's and Oracle's clouds serve a machine's own secrets, as others do at a link-local address.
    {ADDRESS(100, 100, 100, 200), 32},
    {ADDRESS(168, 63, 129, 16), 32},
    {ADDRESS(192, 0, 0, 192), 32},
};

static bool is_within(uint32_t address, uint32_t first, int prefix_length) {
    return (address ^ first) >> (32 - prefix_length) == 0;
}

static bool is_node(uint32_t address) {
    return address >= NETWORK_FIRST_ADDRESS + NETWORK_FIRST_NODE &&
           address <= NETWORK_FIRST_ADDRESS + NETWORK_LAST_NODE;
}

static bool has_type(const Frame *frame, int type, size_t least_payload) {
    return frame->size >= ETH_HLEN + least_payload && frame->size <= FRAME_LIMIT &&
           (frame->bytes[ETH_HLEN - 2] << 8 | frame->bytes[ETH_HLEN - 1]) == type;
}

static size_t header_size(const struct iphdr *header) {
    return (size_t)header->ihl * 4;
}

static bool read_header(const Frame *frame, struct iphdr *header) {
    if (!has_type(frame, ETH_P_IP, sizeof *header))
        return false;
    memcpy(header, frame->bytes + ETH_HLEN, sizeof *header);
    return header->version == IPVERSION && header_size(header) >= sizeof *header &&
           ETH_HLEN + header_size(header) <= frame->size;
}

// NULL for a later fragment, or a packet that is cut short.
static const uint8_t *transport_of(const Frame *frame, const struct iphdr *header) {
    size_t start = ETH_HLEN + header_size(header);
    return !(ntohs(header->frag_off) & IP_OFFMASK) && start + TRANSPORT_BYTES <= frame->size ? frame->bytes + start
                                                                                             : NULL;
}

// The name server stands for the host's, which may be on loopback beside other services.
static bool asks_for_name(const Frame *frame, const struct iphdr *header) {
    const uint8_t *ports = transport_of(frame, header);
    return header->daddr == inet_addr(PACKET_NAME_SERVER) && ports && !(ntohs(header->frag_off) & IP_MF) &&
           (header->protocol == IPPROTO_UDP || header->protocol == IPPROTO_TCP) &&
           (ports[2] << 8 | ports[3]) == DNS_PORT;
}

PacketVerdict packet_judge_outgoing(const Frame *frame, uint32_t *source, uint32_t *destination) {
    struct iphdr header;
    if (!read_header(frame, &header) || !is_node(ntohl(header.saddr)))
        return PACKET_DROP;
    *source = ntohl(header.saddr);
    *destination = ntohl(header.daddr);
    if (asks_for_name(frame, &header))
        return PACKET_PASS;
    for (size_t i = 0; i < COUNT_OF(CLOSED_RANGES); i++)
        if (is_within(*destination, CLOSED_RANGES[i].first, CLOSED_RANGES[i].prefix_length))
            return PACKET_REFUSE;
    return PACKET_IF_REMOTE;
}

bool packet_may_enter(const Frame *frame) {
    struct iphdr header;
    return read_header(frame, &header) && is_node(ntohl(header.daddr)) &&
           !is_within(ntohl(header.saddr), NETWORK_FIRST_ADDRESS, NETWORK_PREFIX_LENGTH);
}

static void append(Frame *frame, const void *bytes, size_t size) {
    memcpy(frame->bytes + frame->size, bytes, size);
    frame->size += size;
}

static void begin_frame(Frame *frame, const void *to, const void *from, uint16_t type) {
    frame->size = 0;
    append(frame, to, ETH_ALEN);
    append(frame, from, ETH_ALEN);
    append(frame, &(uint16_t){htons(type)}, sizeof type);
}

// Of an even number of bytes, among which the checksum's own two are still zero.
static void set_checksum(uint8_t *bytes, size_t size, size_t place) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i += 2)
        sum += (uint32_t)(bytes[i] << 8 | bytes[i + 1]);
    while (sum >> 16)
        sum = (sum & 0xFFFF) + (sum >> 16);
    bytes[place] = (uint8_t)(~sum >> 8);
    bytes[place + 1] = (uint8_t)~sum;
}

bool packet_make_refusal(const Frame *refused, Frame *refusal) {
    struct iphdr cause;
    const uint8_t *transport = read_header(refused, &cause) ? transport_of(refused, &cause) : NULL;
    if (!transport || (cause.protocol == IPPROTO_ICMP && transport[0] != ICMP_ECHO))
        return false;
    size_t quoted = header_size(&cause) + TRANSPORT_BYTES;
    struct icmphdr error = {.type = ICMP_DEST_UNREACH, .code = ICMP_PKT_FILTERED};
    struct iphdr header = {.version = IPVERSION,
                           .ihl = sizeof header / 4,
                           .tot_len = htons((uint16_t)(sizeof header + sizeof error + quoted)),
                           .ttl = IPDEFTTL,
                           .protocol = IPPROTO_ICMP,
                           .saddr = inet_addr(PACKET_NAME_SERVER),
                           .daddr = cause.saddr};
    begin_frame(refusal, refused->bytes + ETH_ALEN, refused->bytes, ETH_P_IP);
    append(refusal, &header, sizeof header);
    append(refusal, &error, sizeof error);
    append(refusal, refused->bytes + ETH_HLEN, quoted);
    set_checksum(refusal->bytes + ETH_HLEN, sizeof header, offsetof(struct iphdr, check));
    set_checksum(refusal->bytes + ETH_HLEN + sizeof header, sizeof error + quoted, offsetof(struct icmphdr, checksum));
    return true;
}

void packet_announce(uint32_t node, Frame *announcement) {
    struct ether_arp reply = {
        .ea_hdr = {htons(ARPHRD_ETHER), htons(ETH_P_IP), ETH_ALEN, sizeof node, htons(ARPOP_REPLY)}};
    memcpy(reply.arp_sha, ether_aton(PACKET_HARDWARE_ADDRESS), ETH_ALEN);
    memcpy(reply.arp_spa, &(uint32_t){htonl(node)}, sizeof node);
    begin_frame(announcement, reply.arp_tha, reply.arp_sha, ETH_P_ARP);
    append(announcement, &reply, sizeof reply);
}

bool packet_asks_for_node(const Frame *frame, uint32_t *node) {
    struct ether_arp asked;
    if (!has_type(frame, ETH_P_ARP, sizeof asked))
        return false;
    memcpy(&asked, frame->bytes + ETH_HLEN, sizeof asked);
    memcpy(node, asked.arp_tpa, sizeof *node);
    *node = ntohl(*node);
    return asked.arp_op == htons(ARPOP_REQUEST) && is_node(*node);
}
