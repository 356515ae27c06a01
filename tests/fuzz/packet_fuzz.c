// Frames from a node's root, and from the outside.
#include "providers/local/packet.h"
#include "support/fuzz.h"

void fuzz(Context *ctx, Bytes input) {
    (void)ctx;
    Frame frame = {.size = input.size < FRAME_LIMIT ? input.size : FRAME_LIMIT};
    Frame answer;
    uint32_t node = 0, destination = 0;
    if (frame.size)
        memcpy(frame.bytes, input.data, frame.size);
    PacketVerdict verdict = packet_judge_outgoing(&frame, &node, &destination);
    if (verdict == PACKET_IF_REMOTE)
        CHECK(destination >> 24 != 0 && destination >> 24 != 127 && destination >> 16 != 0xA9FE);
    if (verdict != PACKET_DROP) {
        CHECK(!packet_may_enter(&frame));
        CHECK(!packet_make_refusal(&frame, &answer) || packet_may_enter(&answer));
    }
    if (packet_asks_for_node(&frame, &node)) {
        packet_announce(node, &answer);
        CHECK(!packet_asks_for_node(&answer, &node));
    }
}
