#include "providers/local/service.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/files.h"
#include "base/installation.h"
#include "base/json.h"
#include "base/local_nodes.h"
#include "base/log.h"
#include "base/process.h"
#include "base/settings.h"
#include "base/unix_socket.h"
#include "providers/local/check.h"
#include "providers/local/child.h"
#include "providers/local/keeper.h"
#include "providers/local/local.h"

enum {
    CALL_LIMIT = 128 * 1024,
    STREAMS = 3,
};

typedef struct {
    TextList arguments;
    int streams[STREAMS];
} Call;

int service_call(Context *ctx, char **arguments) {
    TextList words = {0};
    while (*arguments)
        text_list_add(ctx->arena, &words, *arguments++);
    const char *request = json_print(ctx->arena, JSON_MAKE(ctx->arena, "{s:o}", "arguments", json_texts(words)));
    unsigned char code = EXIT_FAILURE;
    int service = unix_socket_connect(local_nodes_socket(ctx), SOCK_SEQPACKET);
    if (service < 0 ||
        !unix_socket_send(service, bytes_of(request), (int[]){STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}, STREAMS))
        fail_errno(ctx, "Cannot reach the service drover-keeper");
    else if (TEMP_FAILURE_RETRY(read(service, &code, sizeof code)) != sizeof code)
        fail(ctx, ERROR_EXTERNAL, "The service drover-keeper stopped in the middle of its work");
    if (service >= 0)
        close(service);
    return code;
}

// Runs the command from the program's file and not in this fork, so that after an upgrade the new version does the work
// while the nodes run on.
static void become_command(Context *ctx, const Call *call) {
    TextList command = {0};
    text_list_add(ctx->arena, &command, ctx->settings->program);
    text_list_add(ctx->arena, &command, "local");
    for (size_t i = 0; i < call->arguments.count; i++)
        text_list_add(ctx->arena, &command, call->arguments.items[i]);
    *LIST_PUSH(ctx->arena, &command) = NULL;
    for (int i = 0; i < STREAMS; i++)
        dup2(call->streams[i], i);
    child_exec(ctx, command.items);
    log_error("%s", ctx->error.message);
}

static bool answer(Context *ctx, int caller) {
    Call call;
    Bytes request;
    // One who only asks whether the service is there sends nothing.
    if (!unix_socket_receive(ctx->arena, caller, CALL_LIMIT, &request, call.streams, STREAMS))
        return false;
    call.arguments = json_get_texts(ctx->arena, json_parse(ctx, request), "arguments");
    pid_t command = process_fork(SIGTERM);
    if (command == 0)
        become_command(ctx, &call);
    int status = 0;
    if (command <= 0 || TEMP_FAILURE_RETRY(waitpid(command, &status, 0)) < 0)
        return false;
    unsigned char code = WIFEXITED(status) ? WEXITSTATUS(status) : EXIT_FAILURE;
    return write(caller, &code, sizeof code) == sizeof code;
}

static void accept_call(Context *ctx, int listener) {
    int caller = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    if (caller < 0)
        return;
    struct ucred peer;
    if (getsockopt(caller, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) == 0 && peer.uid == geteuid() &&
        process_fork(SIGKILL) == 0) {
        close(listener);
        _exit(answer(ctx, caller) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    close(caller);
}

static void serve(Context *ctx, int listener, int signals) {
    struct pollfd watches[] = {{.fd = listener, .events = POLLIN}, {.fd = signals, .events = POLLIN}};
    struct signalfd_siginfo caught = {.ssi_signo = SIGCHLD};
    while (caught.ssi_signo == SIGCHLD) {
        poll(watches, COUNT_OF(watches), -1);
        if (watches[0].revents)
            accept_call(ctx, listener);
        if (read(signals, &caught, sizeof caught) > 0)
            while (waitpid(-1, NULL, WNOHANG) > 0)
                continue;
    }
}

static bool boot_nodes(Context *ctx) {
    Settings *direct = ARENA_NEW(ctx->arena, Settings);
    *direct = *ctx->settings;
    direct->local_nodes = "runner";
    ctx->settings = direct;
    if (local_revive(ctx, true))
        return true;
    log_error("Not all local nodes came back: %s", ctx->error.message);
    return false;
}

bool service_run(Context *ctx) {
    const char *path = local_nodes_socket(ctx);
    if (!local_nodes_run_by_service(ctx->settings))
        return fail(ctx, ERROR_CONFLICT, "The console would not use this service. Set \"local_nodes = service\" in %s",
                    ctx->settings->file);
    if (unix_socket_answers(path, SOCK_SEQPACKET))
        return fail(ctx, ERROR_CONFLICT, "Another service already listens on %s", path);
    if (!check_host(ctx) || !folder_make(ctx, ctx->settings->runtime, 0700))
        return false;
    // The commands that run from here must not come back as calls.
    setenv("DROVER_LOCAL_NODES", "runner", true);
    int signals = process_watch_signals();
    int listener = signals < 0 ? -1 : unix_socket_listen(path, SOCK_SEQPACKET | SOCK_NONBLOCK);
    if (listener < 0)
        return fail_errno(ctx, "Cannot listen on %s", path);
    installation_announce_ready();
    if (process_fork(SIGKILL) == 0) {
        close(listener);
        _exit(boot_nodes(ctx) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    log_info("local nodes are turned on");
    serve(ctx, listener, signals);
    unlink(path);
    close(listener);
    close(signals);
    return keeper_stop(ctx);
}
