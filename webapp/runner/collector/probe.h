// One lasting SSH session to a node, which answers questions. Only `probe_await` waits: others poll.
#pragma once

#include "base/buffer.h"
#include "model/nodes/node.h"

typedef struct Probe Probe;

typedef enum {
    PROBE_WAITING,
    PROBE_ANSWERED,
    PROBE_BROKEN, // close it
} ProbeState;

typedef struct {
    Bytes output; // untrusted; followed by a NUL; good until the next question
    int exit_code;
    const char *fault; // why it is broken
} ProbeAnswer;

// `script` is a file below templates/node that defines the shell function `answer`. NULL on failure.
Probe *probe_open(Context *ctx, const Node *node, const char *script);
void probe_close(Probe *probe);

// `words` is one line of Drover's own making, never users' text.
void probe_ask(Probe *probe, const char *words, int seconds, size_t answer_limit);

// To poll for input while a question is open.
int probe_descriptor(const Probe *probe);

// Reads what has arrived. An answer that is too long or too late breaks the probe.
ProbeState probe_read(Probe *probe, Arena *arena, ProbeAnswer *answer);

// Reads until the answer is whole, or the probe has broken.
void probe_await(Probe *probe, Arena *arena, ProbeAnswer *answer);

// Frees the last answer.
void probe_forget(Probe *probe);
