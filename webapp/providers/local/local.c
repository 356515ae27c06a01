// The Provider as the runner sees it. The work is done by a fresh `drover local work`, so that what stays behind on the
// host carries none of the runner's memory or descriptors.
#include "providers/local/local.h"

#include <inttypes.h>

#include "base/files.h"
#include "base/local_nodes.h"
#include "base/log.h"
#include "base/process.h"
#include "base/settings.h"
#include "providers/local/check.h"
#include "providers/local/image.h"
#include "providers/local/keeper.h"
#include "providers/local/network.h"
#include "providers/local/record.h"

enum {
    WORK_MS = HOUR_MS,
    ANSWER_LIMIT = 16 * 1024 * 1024,
};

static bool run_self(Context *ctx, Process *process) {
    const Settings *settings = ctx->settings;
    const char *obstacle = local_nodes_obstacle(ctx);
    if (obstacle)
        return fail(ctx, ERROR_EXTERNAL, "%s", obstacle);
    text_list_add(ctx->arena, &process->environment, text_format(ctx->arena, "DROVER_HOME=%s", settings->home));
    text_list_add(ctx->arena, &process->environment, text_format(ctx->arena, "DROVER_SHARE=%s", settings->share));
    process->timeout_ms = WORK_MS;
    process->output_limit = ANSWER_LIMIT;
    return process_run(ctx, process);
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

static bool build_image(Context *ctx, const ProviderImage *image) {
    if (local_nodes_run_by_runner(ctx->settings))
        return local_build_image(ctx, image);
    return run_self(ctx,
                    &(Process){.arguments = ARGUMENTS(ctx->settings->program, "local", "build", image->name,
                                                      image->release, text_join(ctx->arena, image->packages, " "))});
}

static bool start(Context *ctx) {
    return !has_state(ctx) || local_nodes_obstacle(ctx) ||
           ((keeper_is_running(ctx) || start_keeper(ctx)) && send_request(ctx, "start", &(LocalCluster){0}));
}

bool local_revive(Context *ctx) {
    if (!keeper_has_died(ctx) || local_nodes_obstacle(ctx))
        return true;
    log_error("The keeper of the local nodes has died; booting them again");
    return start(ctx);
}

// A keeper that died took every cluster with it, so its successor brings them all back.
static bool call(Context *ctx, const char *action, LocalCluster *request) {
    if (!keeper_is_running(ctx)) {
        if (!start_keeper(ctx))
            return false;
        if (!start(ctx))
            log_error("Not all local nodes came back: %s", error_take(ctx).message);
    }
    return send_request(ctx, action, request);
}

static LocalCluster request_for(Arena *arena, const ProviderCluster *cluster, const ProviderMachine *machines,
                                size_t count) {
    LocalCluster request = {.id = cluster->cluster_id, .fence = cluster->fence, .console_key = cluster->console_key};
    for (size_t i = 0; i < cluster->volumes.count; i++)
        *LIST_PUSH(arena, &request.volumes) = cluster->volumes.items[i];
    for (size_t i = 0; i < count; i++)
        *LIST_PUSH(arena, &request.nodes) = (LocalNode){.name = machines[i].name,
                                                        .gpus = machines[i].gpus,
                                                        .gpu_model = machines[i].gpu_model,
                                                        .gpu_memory_mib = machines[i].gpu_memory_mib};
    return request;
}

// One word for ssh, which expands % and then hands the line to a shell.
static const char *proxy_word(Arena *arena, const char *text) {
    const char *quoted = text_join(arena, text_split(arena, text, '\''), "'\\''");
    return text_format(arena, "'%s'", text_join(arena, text_split(arena, quoted, '%'), "%%"));
}

static SshRoute route_to(Context *ctx, Id cluster_id, const LocalNode *node) {
    Arena *arena = ctx->arena;
    const char *home = proxy_word(arena, text_format(arena, "DROVER_HOME=%s", ctx->settings->home));
    return (SshRoute){
        // Addresses repeat between clusters, and ssh tells its connections and known hosts apart by this name.
        .host = text_format(arena, "%s.%" PRId64 ".local.invalid", node->name, cluster_id),
        .port = SSH_PORT,
        .user = "root",
        .host_key = node->host_key,
        .proxy_command = text_format(arena, "env %s %s local connect %" PRId64 " %d", home,
                                     proxy_word(arena, ctx->settings->program), cluster_id, node->number),
        .proxy_passes_socket = true,
    };
}

static bool report_boots(Context *ctx, const LocalCluster *answer, ProviderMachine *machines, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const LocalNode *node = record_node(answer, machines[i].name);
        if (node && node->host_key && !node->fault) {
            machines[i].fault = NULL;
            machines[i].address = network_address(ctx->arena, node->number);
            machines[i].ssh = route_to(ctx, answer->id, node);
        } else {
            machines[i].fault = node && node->fault ? node->fault : ctx->error.message;
        }
    }
    return !failed(ctx);
}

static TextList only_source(Arena *arena, int number) {
    return text_words(arena, text_format(arena, "%s/32", network_address(arena, number)));
}

static bool boot_with_image(Context *ctx, const char *action, const ProviderCluster *cluster, ProviderMachine *machines,
                            size_t count) {
    LocalCluster request = request_for(ctx->arena, cluster, machines, count);
    if (build_image(ctx, &cluster->image)) {
        const char *image = image_folder(ctx, &cluster->image);
        for (size_t i = 0; i < count; i++)
            request.nodes.items[i].image = image;
        call(ctx, action, &request);
    }
    return report_boots(ctx, &request, machines, count);
}

static bool acquire(Context *ctx, ProviderCluster *cluster, ProviderMachine *machines, size_t count) {
    cluster->console_sources = only_source(ctx->arena, NETWORK_CONSOLE);
    cluster->gateway_sources = only_source(ctx->arena, NETWORK_GATEWAY);
    return boot_with_image(ctx, "acquire", cluster, machines, count);
}

static bool set_image(Context *ctx, const ProviderCluster *cluster, ProviderMachine *machines, size_t count) {
    return boot_with_image(ctx, "set_image", cluster, machines, count);
}

static bool publish(Context *ctx, const ProviderCluster *cluster, const ProviderMachine *machine,
                    ProviderRuleList rules, ProviderEndpoint *endpoint) {
    LocalCluster request = request_for(ctx->arena, cluster, machine, 1);
    request.nodes.items[0].rules = rules;
    request.nodes.items[0].endpoint = *endpoint;
    if (!call(ctx, "publish", &request))
        return false;
    *endpoint = request.nodes.items[0].endpoint;
    return true;
}

static bool set_volume(Context *ctx, const char *action, const ProviderCluster *cluster, const ProviderVolume *volume) {
    LocalCluster request = {.id = cluster->cluster_id, .fence = cluster->fence};
    *LIST_PUSH(ctx->arena, &request.volumes) = *volume;
    return call(ctx, action, &request);
}

static bool attach_volume(Context *ctx, const ProviderCluster *cluster, const ProviderVolume *volume) {
    return set_volume(ctx, "attach_volume", cluster, volume);
}

static bool detach_volume(Context *ctx, const ProviderCluster *cluster, const ProviderVolume *volume) {
    return set_volume(ctx, "detach_volume", cluster, volume);
}

static bool reboot(Context *ctx, const ProviderCluster *cluster, ProviderMachine *machine) {
    LocalCluster request = request_for(ctx->arena, cluster, machine, 1);
    call(ctx, "reboot", &request);
    return report_boots(ctx, &request, machine, 1);
}

bool local_set_power(Context *ctx, Id cluster_id, const char *node, bool on) {
    const char *folder = text_format(ctx->arena, "local/%s", record_node_path(ctx->arena, cluster_id, node));
    if (!file_exists(home_path(ctx, folder)))
        return fail(ctx, ERROR_NOT_FOUND, "Cluster %" PRId64 " has no node %s; see `drover local list`", cluster_id,
                    node);
    if (!keeper_is_running(ctx))
        return fail(ctx, ERROR_CONFLICT, "All local nodes are stopped. They boot when Drover starts");
    LocalCluster request =
        request_for(ctx->arena, &(ProviderCluster){.cluster_id = cluster_id}, &(ProviderMachine){.name = node}, 1);
    return send_request(ctx, on ? "power_on" : "power_off", &request);
}

// Where no node ever ran there is nothing to take back, and the host may be one that cannot run a keeper.
static bool take_back(Context *ctx, const char *action, LocalCluster request) {
    return !has_state(ctx) || call(ctx, action, &request);
}

static bool release(Context *ctx, const ProviderCluster *cluster, ProviderMachine *machines, size_t count) {
    bool released = take_back(ctx, "release", request_for(ctx->arena, cluster, machines, count));
    for (size_t i = 0; i < count; i++)
        machines[i].fault = released ? NULL : ctx->error.message;
    return released;
}

static bool release_all(Context *ctx, const ProviderCluster *cluster) {
    return take_back(ctx, "release_all", request_for(ctx->arena, cluster, NULL, 0));
}

const Provider LOCAL_PROVIDER = {
    .name = "local",
    .simulates_hardware = true,
    .start = start,
    .acquire = acquire,
    .publish = publish,
    .attach_volume = attach_volume,
    .detach_volume = detach_volume,
    .reboot = reboot,
    .set_image = set_image,
    .build_image = build_image,
    .release = release,
    .release_all = release_all,
};
