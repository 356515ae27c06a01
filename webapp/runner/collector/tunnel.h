// A command on a node, with a socket for its standard input and output.
#pragma once

#include <sys/types.h>

#include "model/nodes/node.h"

typedef struct {
    pid_t pid; // of ssh
    int socket;
} Tunnel;

// `command` is a constant. With `with_errors`, ssh's complaints come out of the socket too.
bool tunnel_open(Context *ctx, const Node *node, const char *command, bool with_errors, Tunnel *tunnel);
void tunnel_close(const Tunnel *tunnel);

// The same on a socket of the caller's, which it takes over. Gives the process id of ssh, or 0.
pid_t tunnel_start(Context *ctx, const Node *node, const char *command, bool with_errors, int socket);
