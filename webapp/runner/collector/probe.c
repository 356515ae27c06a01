#include "runner/collector/probe.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "base/secret.h"
#include "base/unicode.h"
#include "remote/bundle.h"
#include "runner/collector/tunnel.h"

enum {
    AWAIT_TURN_MS = 100,
    CHUNK = 65536,
    CHUNKS_A_TURN = 16, // so that a node that never stops sending delays no other
    FAULT_LIMIT = 300,
    ENDING_SIZE = sizeof " 000\n" - 1,
};

struct Probe {
    Arena *arena;
    Tunnel tunnel;

    Arena *question_arena;
    const char *mark;
    int64_t deadline;
    int seconds;
    size_t limit;
    Buffer received;
};

// Never waits, since the collector serves every node. Text that does not fit the socket at once is cut off, and the
// probe then shows as not answering.
static void send_text(const Probe *probe, Bytes text) {
    send(probe->tunnel.socket, text.data, text.size, MSG_DONTWAIT | MSG_NOSIGNAL);
}

Probe *probe_open(Context *ctx, const Node *node, const char *script) {
    Bytes functions;
    Bytes loop;
    Tunnel tunnel;
    if (!bundle_read_shipped(ctx, script, &functions) || !bundle_read_shipped(ctx, "probes/serve.sh", &loop) ||
        !tunnel_open(ctx, node, "bash -s", true, &tunnel))
        return NULL;
    Arena *arena = arena_new();
    Probe *probe = ARENA_NEW(arena, Probe);
    *probe = (Probe){.arena = arena, .tunnel = tunnel};
    send_text(probe, bytes_of(text_format(arena, "FOR_CLUSTER=%" PRId64 "\n", node->cluster_id)));
    send_text(probe, functions);
    send_text(probe, loop);
    return probe;
}

void probe_forget(Probe *probe) {
    arena_free(probe->question_arena);
    probe->question_arena = NULL;
}

void probe_close(Probe *probe) {
    tunnel_close(&probe->tunnel);
    probe_forget(probe);
    arena_free(probe->arena);
}

void probe_ask(Probe *probe, const char *words, int seconds, size_t answer_limit) {
    probe_forget(probe);
    Arena *arena = probe->question_arena = arena_new();
    probe->mark = text_format(arena, "\n%s", secret_token(arena));
    probe->seconds = seconds;
    probe->deadline = clock_ticks_ms() + (int64_t)seconds * SECOND_MS;
    probe->limit = answer_limit;
    probe->received = (Buffer){.arena = arena};
    send_text(probe, bytes_of(text_format(arena, "%s %s\n", probe->mark + 1, words)));
}

int probe_descriptor(const Probe *probe) {
    return probe->tunnel.socket;
}

// An answer is "\nMARK\n", the output, and "\nMARK 000\n". A login's banner may come before it.
static bool take_answer(Probe *probe, ProbeAnswer *answer) {
    Buffer *received = &probe->received;
    size_t mark_size = strlen(probe->mark);
    if (received->size < 2 * mark_size + 1 + ENDING_SIZE)
        return false;
    char *end = received->data + received->size - ENDING_SIZE - mark_size;
    if (memcmp(end, probe->mark, mark_size) != 0 || end[mark_size] != ' ')
        return false;
    const char *start = memmem(received->data, (size_t)(end - received->data) - 1, probe->mark, mark_size);
    if (!start)
        return false;
    start += mark_size + 1;
    *answer =
        (ProbeAnswer){.output = {start, (size_t)(end - start)}, .exit_code = (int)strtol(end + mark_size, NULL, 10)};
    *end = '\0';
    return true;
}

// Before an answer has begun, the last line is ssh's own complaint.
static const char *complaint(Arena *arena, const Probe *probe) {
    const Buffer *received = &probe->received;
    if (memmem(buffer_text(received), received->size, probe->mark, strlen(probe->mark)))
        return NULL;
    size_t size = received->size < FAULT_LIMIT ? received->size : FAULT_LIMIT;
    const char *text =
        text_trim(arena, unicode_scrub(arena, (Bytes){buffer_text(received) + received->size - size, size}));
    const char *line = strrchr(text, '\n');
    return line ? line + 1 : text;
}

ProbeState probe_read(Probe *probe, Arena *arena, ProbeAnswer *answer) {
    char chunk[CHUNK];
    *answer = (ProbeAnswer){.output = bytes_of("")};
    for (int turn = 0; turn < CHUNKS_A_TURN && !answer->fault; turn++) {
        ssize_t size = recv(probe->tunnel.socket, chunk, sizeof chunk, MSG_DONTWAIT);
        if (size < 0 && (errno == EAGAIN || errno == EINTR))
            break;
        if (size <= 0) {
            answer->fault = text_or(complaint(arena, probe), "The connection ended");
            break;
        }
        buffer_add_bytes(&probe->received, chunk, (size_t)size);
        if (take_answer(probe, answer))
            return PROBE_ANSWERED;
        if (probe->received.size > probe->limit)
            answer->fault = text_format(arena, "The answer is longer than the limit of %zu KiB", probe->limit / 1024);
    }
    if (!answer->fault && clock_ticks_ms() >= probe->deadline)
        answer->fault = text_format(arena, "No answer in %d s", probe->seconds);
    return answer->fault ? PROBE_BROKEN : PROBE_WAITING;
}

void probe_await(Probe *probe, Arena *arena, ProbeAnswer *answer) {
    while (probe_read(probe, arena, answer) == PROBE_WAITING)
        poll(&(struct pollfd){.fd = probe_descriptor(probe), .events = POLLIN}, 1, AWAIT_TURN_MS);
}
