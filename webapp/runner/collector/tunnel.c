#include "runner/collector/tunnel.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/process.h"
#include "runner/forked.h"
#include "runner/ssh.h"

static _Noreturn void become_ssh(const char *const *arguments, int socket, bool with_errors) {
    dup2(socket, STDIN_FILENO);
    dup2(socket, STDOUT_FILENO);
    dup2(with_errors ? socket : open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    execvp(arguments[0], (char *const *)arguments);
    _exit(EXIT_FAILURE);
}

bool tunnel_open(Context *ctx, const Node *node, const char *command, bool with_errors, Tunnel *tunnel) {
    int ends[2];
    const char *const *arguments = ssh_arguments(ctx, node, command);
    if (!arguments)
        return false;
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(ctx, "Cannot start ssh");
    *tunnel = (Tunnel){.pid = process_fork(SIGKILL), .socket = ends[0]};
    if (tunnel->pid == 0)
        become_ssh(arguments, ends[1], with_errors);
    if (tunnel->pid < 0) {
        fail_errno(ctx, "Cannot start ssh");
        close(ends[0]);
    }
    close(ends[1]);
    return tunnel->pid > 0;
}

void tunnel_close(const Tunnel *tunnel) {
    forked_kill(tunnel->pid);
    close(tunnel->socket);
}
