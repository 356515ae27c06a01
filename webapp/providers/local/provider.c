// The local provider's side of the interface.

#include "providers/provider.h"
#include "model/clusters/provisioning.h"
#include "model/network/address_use.h"
#include "model/network/security_group.h"
#include "model/nodes/login_host_keys.h"
#include "model/volumes/volume_health.h"
#include "providers/local/image_step.h"
#include "providers/local/inventory.h"
#include "providers/local/local.h"
#include "providers/local/network.h"
#include "providers/local/packages.h"
#include "remote/ssh_key_file.h"
#include "remote/step_script.h"

static LocalVolume volume_of(const Mount *mount) {
    return (LocalVolume){mount->volume.id, mount->path, mount_is_read_only(mount)};
}

// Only workers have the plan's GPUs.
static LocalCluster request_for(const Run *run, NodeList nodes) {
    Arena *arena = run->ctx->arena;
    const Blueprint *blueprint = run->blueprint;
    const Plan *plan = blueprint->plan;
    LocalCluster request = {
        .id = blueprint->cluster->id, .fence = run->claim->fence, .console_key = ssh_console_key(run->ctx)};
    FOR_EACH (mount, blueprint->mounts)
        *LIST_PUSH(arena, &request.volumes) = volume_of(mount);
    for (size_t i = 0; i < nodes.count; i++) {
        LocalNode *node = LIST_PUSH(arena, &request.nodes);
        if (nodes.items[i].roles & NODE_WORKER)
            *node =
                (LocalNode){.gpus = plan->gpus, .gpu_model = plan->gpu_model, .gpu_memory_mib = plan->gpu_memory_mib};
        node->name = nodes.items[i].name;
    }
    return request;
}

// Boots the request's nodes from the cluster's image, which has been built.
static bool boot(Run *run, const char *action, LocalCluster *request) {
    for (size_t i = 0; i < request->nodes.count; i++)
        request->nodes.items[i].image = local_image_folder(run->ctx, run->blueprint->image);
    return !failed(run->ctx) && local_call(run->ctx, action, request);
}

// Why the node is not up after a call; NULL where it is.
static const char *fault_of(const LocalCluster *answer, const char *name, const char *failure) {
    const LocalNode *node = record_node(answer, name);
    if (node && node->fault)
        return node->fault;
    return node && node->host_key ? NULL : failure;
}

// Puts the context's failure down to the nodes that are not up, if there are any. Returns false.
static bool blame(Run *run, const LocalCluster *answer, NodeList nodes) {
    Context *ctx = run->ctx;
    const char *failure = ctx->error.message;
    TextList culprits = {0};
    const char *cause = NULL;
    for (size_t i = 0; i < nodes.count && !failed_fatally(ctx); i++) {
        const char *fault = fault_of(answer, nodes.items[i].name, failure);
        if (!fault)
            continue;
        error_take(ctx);
        cause = cause ? cause : fault;
        text_list_add(ctx->arena, &culprits, nodes.items[i].name);
        step_log_output(ctx, run->place, nodes.items[i].name, 1, bytes_of(fault));
    }
    return cause && run_blame(run, culprits, cause, NULL);
}

// The node with the way to the machine that the answer has for it.
static Node as_booted(Context *ctx, const LocalCluster *answer, Node node) {
    const LocalNode *booted = record_node(answer, node.name);
    SshRoute route = local_route_to(ctx, answer->id, booted);
    node.address = network_address(ctx->arena, booted->number);
    node.ssh_route = ssh_route_print(ctx->arena, &route);
    return node;
}

static TextList only_source(Arena *arena, int number) {
    return text_words(arena, text_format(arena, "%s/32", network_address(arena, number)));
}

// A shared connection would go on leading to the machine that a node had before.
static void close_outdated_connections(Context *ctx, const LocalCluster *answer, NodeList nodes) {
    NodeList moved = {0};
    FOR_EACH (node, nodes) {
        SshRoute known;
        if (!node->ssh_route || !ssh_route_of(ctx, node, &known) ||
            !text_equal(ssh_route_print(ctx->arena, &known), as_booted(ctx, answer, *node).ssh_route))
            *LIST_PUSH(ctx->arena, &moved) = *node;
    }
    ssh_close(ctx, moved);
}

static bool acquire(Run *run) {
    Context *ctx = run->ctx;
    NodeList nodes = run->blueprint->targets;
    LocalCluster request = request_for(run, nodes);
    if (failed(ctx) || !local_provide_image(run, run->blueprint->image) ||
        !step_log_expect_nodes(ctx, run->place, nodes.count))
        return false;
    if (!boot(run, "acquire", &request))
        return blame(run, &request, nodes);
    close_outdated_connections(ctx, &request, nodes);
    db_begin(ctx);
    provisioning_set_confinement(ctx, request.id, false);
    provisioning_set_sources(ctx, request.id, only_source(ctx->arena, NETWORK_CONSOLE),
                             only_source(ctx->arena, NETWORK_GATEWAY));
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = as_booted(ctx, &request, nodes.items[i]);
        provisioning_set_machine(ctx, node.id, node.address, node.ssh_route);
        step_log_output(ctx, run->place, node.name, 0,
                        bytes_of(text_format(ctx->arena, "address: %s\n", node.address)));
    }
    return db_end(ctx);
}

static bool reboot(Run *run, const Node *node) {
    NodeList nodes = {.items = (Node[]){*node}, .count = 1};
    ssh_close(run->ctx, nodes);
    LocalCluster request = request_for(run, nodes);
    return !failed(run->ctx) && (local_call(run->ctx, "reboot", &request) || blame(run, &request, nodes));
}

static PowerOutcome power_cycle(Context *ctx, const Node *node, const char **fault) {
    PowerOutcome outcome = POWER_IN_DOUBT;
    if (local_set_power(ctx, node->cluster_id, node->name, LOCAL_OFF))
        outcome = local_set_power(ctx, node->cluster_id, node->name, LOCAL_ON) ? POWER_CYCLED : POWER_STAYS_OFF;
    *fault = error_take(ctx).message;
    return outcome;
}

static bool set_image(Run *run) {
    NodeList nodes = run->blueprint->targets;
    if (!local_provide_image(run, run->blueprint->image))
        return false;
    ssh_close(run->ctx, nodes);
    LocalCluster request = request_for(run, nodes);
    return boot(run, "set_image", &request) || blame(run, &request, nodes);
}

static bool set_volume(Run *run, const char *action, const Mount *mount) {
    LocalCluster request = {.id = run->blueprint->cluster->id, .fence = run->claim->fence};
    *LIST_PUSH(run->ctx->arena, &request.volumes) = volume_of(mount);
    return local_call(run->ctx, action, &request);
}

static bool attach_volume(Run *run, const ClusterMount *change) {
    return set_volume(run, "attach_volume", &change->mount);
}

static bool detach_volume(Run *run, const ClusterMount *change) {
    if (set_volume(run, "detach_volume", &change->mount))
        return step_script_check_volume(run, change, "absent");
    if (failed_fatally(run->ctx))
        return false;
    // A process may have begun to use the volume since the operation checked, and only its node can say which.
    const char *cause = error_take(run->ctx).message;
    return step_script_check_volume(run, change, "idle") && fail(run->ctx, ERROR_EXTERNAL, "%s", cause);
}

// At the attached addresses, and at `arriving`, which may be NULL.
static bool open_gateway(Run *run, const Address *arriving, Endpoint *endpoint) {
    Context *ctx = run->ctx;
    LocalCluster request = request_for(run, run->blueprint->login);
    LocalNode *login = request.nodes.items;
    AddressList addresses = addresses_of_cluster(ctx, request.id);
    FOR_EACH (address, addresses)
        if (address->state == ADDRESS_ATTACHED || (arriving && address->id == arriving->id))
            text_list_add(ctx->arena, &login->endpoint.hosts, address->address);
    SecurityRuleList rules = security_rules_of_cluster(ctx, request.id);
    for (const SecurityRule *rule = rules.items; rule && rule < rules.items + rules.count; rule++)
        *LIST_PUSH(ctx->arena, &login->rules) =
            (LocalRule){rule->protocol, rule->first_port, rule->last_port, rule->source};
    if (failed(ctx) || !local_call(ctx, "publish", &request))
        return false;
    *endpoint = (Endpoint){.port = request.nodes.items->endpoint.port};
    return true;
}

static bool attach_address(Run *run, const Address *address) {
    return open_gateway(run, address, &(Endpoint){0});
}

// The gateway stopped listening there when the login node was last published.
static bool detach_address(Context *ctx, const StepPlace *place, const Address *address) {
    (void)place;
    return address_mark_detached(ctx, address);
}

static bool publish(Run *run, Endpoint *endpoint) {
    return open_gateway(run, NULL, endpoint);
}

// Nothing else has the node's address or can boot its old disk, so the old machine is gone for good.
static bool retire_head(Run *run, const Node *head, const HeadSwap *swap) {
    Context *ctx = run->ctx;
    LocalCluster request = request_for(run, (NodeList){.items = (Node[]){*head}, .count = 1});
    LocalNode *wanted = request.nodes.items;
    LoginHostKeys keys = head->roles & NODE_LOGIN ? login_host_keys(ctx, request.id) : (LoginHostKeys){0};
    wanted->renewed_at = swap->swapped_at;
    wanted->host_key = keys.public_key;
    wanted->private_host_key = keys.private_keys.count ? keys.private_keys.items[0] : NULL;
    return !failed(ctx) && local_provide_image(run, run->blueprint->image) && boot(run, "renew", &request) &&
           head_swap_mark_retired(ctx, swap->id);
}

static bool release(Run *run, NodeList nodes) {
    LocalCluster request = request_for(run, nodes);
    return !failed(run->ctx) &&
           (local_take_back(run->ctx, "release", &request) || blame(run, &(LocalCluster){0}, nodes));
}

static bool release_all(Run *run) {
    LocalCluster request = request_for(run, (NodeList){0});
    return !failed(run->ctx) && local_take_back(run->ctx, "release_all", &request);
}

static bool take_stock(Run *run, Stock *stock) {
    const Blueprint *blueprint = run->blueprint;
    LocalCluster *record = ARENA_NEW(run->ctx->arena, LocalCluster);
    *stock = (Stock){.has_ended =
                         local_node_was_released(run->ctx, blueprint->cluster->id, blueprint->controller.items->name),
                     .own = record};
    return stock->has_ended || local_holdings(run->ctx, blueprint->cluster->id, record);
}

// Finds the nodes that the provider's own record has. It acquires them again, with the volumes on that record: for a
// node that exists, this only boots it if need be and tells its address and host key.
static SightingList sight(Run *run, const LocalCluster *record, Adoption *adoption, bool workers) {
    Context *ctx = run->ctx;
    NodeList nodes = {0};
    SightingList sightings = {0};
    for (size_t i = 0; i < record->nodes.count; i++)
        if (node_is_worker_name(record->nodes.items[i].name) == workers)
            *LIST_PUSH(ctx->arena, &nodes) = (Node){.name = record->nodes.items[i].name};
    LocalCluster request = request_for(run, nodes);
    request.volumes = record->volumes;
    if (!nodes.count || failed(ctx))
        return sightings;
    bool booted = local_provide_image(run, run->blueprint->image) && boot(run, "acquire", &request);
    const char *failure = booted || failed_fatally(ctx) ? NULL : error_take(ctx).message;
    for (size_t i = 0; i < nodes.count; i++) {
        Node node = {.name = nodes.items[i].name, .roles = NODE_WORKER};
        const char *fault = fault_of(&request, node.name, text_or(failure, "it did not boot"));
        if (fault)
            adoption_object(ctx, adoption, text_format(ctx->arena, "Not checked (%s)", fault),
                            text_words(ctx->arena, node.name));
        else
            *LIST_PUSH(ctx->arena, &sightings) = (Sighting){.node = as_booted(ctx, &request, node)};
    }
    return sightings;
}

static SightingList sight_heads(Run *run, const Stock *stock, Adoption *adoption) {
    return sight(run, stock->own, adoption, false);
}

static SightingList sight_workers(Run *run, const Stock *stock, Adoption *adoption, TextList peers) {
    (void)peers;
    return sight(run, stock->own, adoption, true);
}

static bool was_released(const Stock *stock, const Node *recorded) {
    return !record_node(stock->own, recorded->name);
}

static int signs_of_image(Run *run, const Stock *stock, const ScriptCall *survey, const Image *image) {
    const LocalNode *node = record_node(stock->own, survey->node->name);
    return node && text_equal(node->image, local_image_folder(run->ctx, image));
}

static FoundMountList find_mounts(Run *run, const Stock *stock, const ScriptCall *login, VolumeList volumes) {
    (void)login;
    const LocalCluster *record = stock->own;
    FoundMountList found = {0};
    for (size_t i = 0; i < record->volumes.count; i++) {
        FoundMount *mount = LIST_PUSH(run->ctx->arena, &found);
        mount->path = record->volumes.items[i].mount_path;
        FOR_EACH (volume, volumes)
            if (volume->id == record->volumes.items[i].id)
                mount->volume = volume->name;
    }
    return found;
}

static bool find_addresses(const Stock *stock, const Node *login, TextList *addresses) {
    const LocalNode *node = record_node(stock->own, login->name);
    if (node)
        *addresses = node->endpoint.hosts;
    return node != NULL;
}

const Provider LOCAL_PROVIDER = {
    .name = "local",
    .simulates_hardware = true,
    .boots_from_image = true,
    .has_own_network = true,
    .boot_ms = MINUTE_MS,
    .steps = (const Step[]){{.name = "acquire", .perform = acquire}, {0}},
    .revive = local_revive,
    .reboot = reboot,
    .begin_reboot = reboot,
    .power_cycle = power_cycle,
    .prepare_image = local_prepare_image,
    .set_image = set_image,
    .supply_packages = local_supply_packages,
    .inspect_volume = volume_inspect_folder,
    .attach_volume = attach_volume,
    .detach_volume = detach_volume,
    .attach_address = attach_address,
    .detach_address = detach_address,
    .publish = publish,
    .retire_head = retire_head,
    .release = release,
    .release_all = release_all,
    .audit = &(const ProviderAudit){take_stock, sight_heads, sight_workers, was_released, signs_of_image, find_mounts,
                                    find_addresses},
};
