// Reaching nodes through the OpenSSH client: with the console's own key, the node's pinned host key, and nothing of
// the user that Drover runs as. The first command to a node opens a connection that all processes then share.
#pragma once

#include "model/node.h"
#include "providers/provider.h"

// The public half of the console's key, as one line. The pair is made at the first call.
const char *ssh_console_key(Context *ctx);

// A route as `Node.ssh_route` keeps it, and back. Reading fails for a node that has no machine.
const char *ssh_route_print(Arena *arena, const SshRoute *route);
bool ssh_route_of(Context *ctx, const Node *node, SshRoute *route);

// The arguments that run `command` as root on the node. `command` is a constant: data travels on standard input.
const char *const *ssh_arguments(Context *ctx, const Node *node, const char *command);

// End the shared connections, where there are any.
void ssh_close(Context *ctx, NodeList nodes);
void ssh_close_all(Context *ctx);
