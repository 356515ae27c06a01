// The Ethernet frames between a cluster and slirp4netns: which may pass, and the two kinds that Drover answers itself.
// A node's root can write any frame. No I/O. Addresses are in the host's byte order.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// slirp4netns's own addresses are link-local, so that they hide none that a node could otherwise reach.
#define PACKET_SLIRP_RANGE "169.254.88.0/24"
#define PACKET_NAME_SERVER "169.254.88.3"
// Of the cluster's end of the link.
#define PACKET_HARDWARE_ADDRESS "02:00:0a:58:00:03"

enum {
    FRAME_LIMIT = 2048
};

typedef struct {
    size_t size;
    uint8_t bytes[FRAME_LIMIT];
} Frame;

typedef enum {
    PACKET_DROP,      // no node's IPv4 packet, so there is nobody to answer
    PACKET_REFUSE,    // for an address that is closed on every host
    PACKET_PASS,      // a question to the name server
    PACKET_IF_REMOTE, // may pass unless `destination` is the host itself
} PacketVerdict;

PacketVerdict packet_judge_outgoing(const Frame *frame, uint32_t *source, uint32_t *destination);

// True for a packet to a node that does not claim to come from the cluster, whose addresses nodes' firewalls trust.
bool packet_may_enter(const Frame *frame);

// For a packet that was not judged PACKET_DROP: the ICMP error that makes its sender fail at once. False where none is
// due.
bool packet_make_refusal(const Frame *refused, Frame *refusal);

// The ARP reply that tells slirp4netns that a node is behind the cluster's end of the link.
void packet_announce(uint32_t node, Frame *announcement);

// True for an ARP request for a node.
bool packet_asks_for_node(const Frame *frame, uint32_t *node);
