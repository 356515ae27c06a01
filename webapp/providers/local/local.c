// The work is done by a fresh `drover local work`, so that what stays behind on the
// host carries none of the runner's memory or descriptors.
#include "providers/local/local.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/local_nodes.h"
#include "base/log.h"
#include "base/settings.h"
#include "providers/local/check.h"
#include "providers/local/keeper.h"
#include "providers/local/network.h"
#include "providers/local/outbound.h"

enum {
    WORK_MS = HOUR_MS,
    ANSWER_LIMIT = 16 * 1024 * 1024,
};

bool local_prepare_process(Context *ctx, Process *process) {
    const Settings *settings = ctx->settings;
    const char *obstacle = local_nodes_obstacle(ctx);
    if (obstacle)
        return fail(ctx, ERROR_EXTERNAL, "%s", obstacle);
    text_list_format(ctx->arena, &process->environment, "DROVER_HOME=%s", settings->home);
    text_list_format(ctx->arena, &process->environment, "DROVER_SHARE=%s", settings->share);
    process->timeout_ms = WORK_MS;
    return true;
}

static bool run_self(Context *ctx, Process *process) {
    process->output_limit = ANSWER_LIMIT;
    return local_prepare_process(ctx, process) && process_run(ctx, process);
}

// The answer replaces the request, also where the action failed for some of its nodes.
static bool send_request(Context *ctx, const char *action, LocalCluster *request) {
    Process work = {.arguments = ARGUMENTS(ctx->settings->program, "local", "work", action),
                    .input = bytes_of(json_print(ctx->arena, record_to_json(ctx->arena, request)))};
    const json_t *answer = run_self(ctx, &work) ? json_parse(ctx, work.output) : NULL;
    if (!answer)
        return false;
    *request = record_from_json(ctx->arena, answer);
    const char *error = json_get_text(answer, "error");
    return !error || fail(ctx, json_get_bool(answer, "stale") ? ERROR_UNAVAILABLE : ERROR_EXTERNAL, "%s", error);
}

static bool has_state(Context *ctx) {
    return file_exists(home_path(ctx, "local/clusters"));
}

static bool start_keeper(Context *ctx) {
    Process keeper = {.arguments = ARGUMENTS(ctx->settings->program, "local", "keeper")};
    return (!local_nodes_run_by_runner(ctx->settings) || check_host(ctx)) && run_self(ctx, &keeper);
}

static bool start(Context *ctx) {
    return !has_state(ctx) || local_nodes_obstacle(ctx) ||
           ((keeper_is_running(ctx) || start_keeper(ctx)) && send_request(ctx, "start", &(LocalCluster){0}));
}

static bool mend_outbound(Context *ctx) {
    ClusterIds dead = outbound_find_dead(ctx);
    FOR_EACH (id, dead)
        if (!local_nodes_obstacle(ctx) && !send_request(ctx, "mend_outbound", &(LocalCluster){.id = *id}))
            return false;
    return !failed(ctx);
}

bool local_revive(Context *ctx, bool is_start) {
    if (is_start)
        return start(ctx);
    if (keeper_is_running(ctx))
        return mend_outbound(ctx);
    if (!keeper_has_died(ctx) || local_nodes_obstacle(ctx))
        return true;
    log_error("The keeper of the local nodes has died; booting them again");
    return start(ctx);
}

// A keeper that died took every cluster with it, so its successor brings them all back.
bool local_call(Context *ctx, const char *action, LocalCluster *request) {
    if (!keeper_is_running(ctx)) {
        if (!start_keeper(ctx))
            return false;
        if (!start(ctx))
            log_error("Not all local nodes came back: %s", error_take(ctx).message);
    }
    return send_request(ctx, action, request);
}

bool local_set_power(Context *ctx, Id cluster_id, const char *node, LocalPower power) {
    static const char *const ACTIONS[] = {[LOCAL_ON] = "power_on", [LOCAL_OFF] = "power_off", [LOCAL_LOST] = "destroy"};
    const char *folder = text_format(ctx->arena, "local/%s", record_node_path(ctx->arena, cluster_id, node));
    if (!file_exists(home_path(ctx, folder)))
        return fail(ctx, ERROR_NOT_FOUND, "Cluster %" PRId64 " has no node %s; see `drover local list`", cluster_id,
                    node);
    if (!keeper_is_running(ctx))
        return fail(ctx, ERROR_CONFLICT, "All local nodes are stopped. They boot when Drover starts");
    LocalCluster request = {.id = cluster_id};
    *LIST_PUSH(ctx->arena, &request.nodes) = (LocalNode){.name = node};
    return send_request(ctx, ACTIONS[power], &request);
}

// One word for ssh, which expands % and then hands the line to a shell.
static const char *proxy_word(Arena *arena, const char *text) {
    const char *quoted = text_join(arena, text_split(arena, text, '\''), "'\\''");
    return text_format(arena, "'%s'", text_join(arena, text_split(arena, quoted, '%'), "%%"));
}

SshRoute local_route_to(Context *ctx, Id cluster_id, const LocalNode *node) {
    Arena *arena = ctx->arena;
    const char *home = proxy_word(arena, text_format(arena, "DROVER_HOME=%s", ctx->settings->home));
    return (SshRoute){
        // Addresses repeat between clusters, so the host is a made-up name. The proxy command finds the node.
        .host = text_format(arena, "%s.%" PRId64 ".local.invalid", node->name, cluster_id),
        .port = SSH_PORT,
        .user = "root",
        .host_key = node->host_key,
        .proxy_command = text_format(arena, "env %s %s local connect %" PRId64 " %d", home,
                                     proxy_word(arena, ctx->settings->program), cluster_id, node->number),
        .proxy_passes_socket = true,
    };
}

bool local_take_back(Context *ctx, const char *action, LocalCluster *request) {
    return !has_state(ctx) || local_call(ctx, action, request);
}
