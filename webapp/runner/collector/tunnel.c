#include "runner/collector/tunnel.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/process.h"
#include "remote/ssh.h"
#include "runner/engine/forked.h"

static _Noreturn void become_ssh(const char *const *arguments, int socket, bool with_errors) {
    dup2(socket, STDIN_FILENO);
    dup2(socket, STDOUT_FILENO);
    dup2(with_errors ? socket : open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO);
    closefrom(STDERR_FILENO + 1);
    execvp(arguments[0], (char *const *)arguments);
    _exit(EXIT_FAILURE);
}

pid_t tunnel_start(Context *ctx, const Node *node, const char *command, bool with_errors, int socket) {
    const char *const *arguments = ssh_arguments(ctx, node, command);
    pid_t pid = arguments ? process_fork(SIGKILL) : -1;
    if (pid == 0)
        become_ssh(arguments, socket, with_errors);
    if (pid < 0)
        fail_errno(ctx, "Cannot start ssh");
    close(socket);
    return pid < 0 ? 0 : pid;
}

bool tunnel_open(Context *ctx, const Node *node, const char *command, bool with_errors, Tunnel *tunnel) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return fail_errno(ctx, "Cannot start ssh");
    *tunnel = (Tunnel){.pid = tunnel_start(ctx, node, command, with_errors, ends[1]), .socket = ends[0]};
    if (!tunnel->pid)
        close(ends[0]);
    return tunnel->pid > 0;
}

void tunnel_close(const Tunnel *tunnel) {
    forked_kill(tunnel->pid);
    close(tunnel->socket);
}
