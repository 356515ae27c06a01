#include "base/local_nodes.h"

#include "base/unix_socket.h"

bool local_nodes_run_by_runner(const Settings *settings) {
    return text_equal(settings->local_nodes, "runner");
}

bool local_nodes_run_by_service(const Settings *settings) {
    return text_equal(settings->local_nodes, "service");
}

const char *local_nodes_socket(Context *ctx) {
    return text_format(ctx->arena, "%s/keeper.sock", ctx->settings->runtime);
}

const char *local_nodes_obstacle(Context *ctx) {
    if (text_equal(ctx->settings->local_nodes, "off"))
        return "Local nodes are turned off in this console's settings. Choose a plan with registered machines";
    if (local_nodes_run_by_service(ctx->settings) && !unix_socket_answers(local_nodes_socket(ctx), SOCK_SEQPACKET))
        return "Local nodes are turned off. An operator turns them on with: sudo systemctl enable --now drover-keeper";
    return NULL;
}
