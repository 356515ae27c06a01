// Reaching nodes through the OpenSSH client: with the console's own key, the node's pinned host key, and nothing of
// the user that Drover runs as. The first command to a node opens a connection that all processes then share.
//
// A jump host only carries the bytes of that connection: it gets neither the key nor an agent.
#pragma once

#include "base/buffer.h"
#include "model/nodes/node.h"
#include "remote/ssh_key_file.h"

// How the console reaches a machine.
typedef struct SshRoute {
    const char *host;
    int port;
    const char *user;
    const char *host_key;        // "ssh-ed25519 AAAA...", to be pinned
    const char *proxy_command;   // for ssh's ProxyCommand, or NULL
    bool proxy_passes_socket;    // ProxyUseFdpass
    const struct SshRoute *jump; // the host to go through, or NULL
    const char *lent_key;        // accepted too: that of the login node whose place the machine has taken; or NULL
} SshRoute;

// The host key that people meet there.
const char *ssh_route_shown_key(const SshRoute *route);

// A route as `Node.ssh_route` keeps it, and back. Reading fails for a node that has no machine.
const char *ssh_route_print(Arena *arena, const SshRoute *route);
bool ssh_route_of(Context *ctx, const Node *node, SshRoute *route);

// The arguments that run `command` as root on the node. `command` is a constant: data travels on standard input.
const char *const *ssh_arguments(Context *ctx, const Node *node, const char *command);
const char *const *ssh_arguments_unshared(Context *ctx, const Node *node, const char *command);

// Over connections of its own, also to a jump host. The node is offered only `key_file`, unless that is NULL.
const char *const *ssh_arguments_for_trial(Context *ctx, const Node *node, const char *command, const char *key_file,
                                           bool as_root);

bool ssh_has_jump(Context *ctx, const Node *node);

// How many nodes to reach at once. sshd turns away some of more than ten logins that are under way together.
size_t ssh_at_once(const Context *ctx, bool logs_in_to_jump);

typedef struct {
    bool verified;   // every hop showed the key on record
    const char *key; // otherwise the first key that differs or is new; NULL where no server got that far
    bool is_jump;
    Bytes complaint;
    bool timed_out;
} SshSighting;

// Looks at the host key of each node without logging in to it; the routes may lack keys. NULL on failure.
const SshSighting *ssh_sight_keys(Context *ctx, NodeList nodes);

// End the shared connections, where there are any.
void ssh_close(Context *ctx, NodeList nodes);
void ssh_close_all(Context *ctx);
