#include "runner/provision/machines.h"

#include "db/db.h"
#include "model/clusters/provisioning.h"
#include "providers/pool/pool.h"
#include "remote/ssh.h"
#include "runner/provision/login_addresses.h"

bool machines_describe_cluster(Run *run, ProviderCluster *cluster) {
    const Blueprint *blueprint = run->blueprint;
    const Image *image = blueprint->image;
    *cluster = (ProviderCluster){.cluster_id = blueprint->cluster->id,
                                 .fence = run->claim->fence,
                                 .image = {image->name, image->release, image->packages},
                                 .console_key = ssh_console_key(run->ctx)};
    for (size_t i = 0; i < blueprint->mounts.count; i++) {
        const Mount *mount = &blueprint->mounts.items[i];
        *LIST_PUSH(run->ctx->arena, &cluster->volumes) =
            (ProviderVolume){mount->volume.id, mount->path, volume_is_read_only(&mount->volume)};
    }
    return !failed(run->ctx);
}

static ProviderMachine describe_machine(const Plan *plan, const Node *node) {
    if (!(node->roles & NODE_WORKER))
        return (ProviderMachine){.name = node->name};
    return (ProviderMachine){
        .name = node->name, .gpus = plan->gpus, .gpu_model = plan->gpu_model, .gpu_memory_mib = plan->gpu_memory_mib};
}

static ProviderMachine *describe_machines(const Run *run, NodeList nodes) {
    ProviderMachine *machines = ARENA_ARRAY(run->ctx->arena, ProviderMachine, nodes.count);
    for (size_t i = 0; i < nodes.count; i++)
        machines[i] = describe_machine(run->blueprint->plan, &nodes.items[i]);
    return machines;
}

// Puts the failure down to the machines that have a fault, if any has. Returns false.
static bool blame_machines(Run *run, const ProviderMachine *machines, size_t count) {
    Context *ctx = run->ctx;
    TextList culprits = {0};
    const char *cause = NULL;
    for (size_t i = 0; i < count && !failed_fatally(ctx); i++) {
        if (!machines[i].fault)
            continue;
        error_take(ctx);
        cause = cause ? cause : machines[i].fault;
        text_list_add(ctx->arena, &culprits, machines[i].name);
        step_log_output(ctx, run->place, machines[i].name, 1, bytes_of(machines[i].fault));
    }
    return cause && run_blame(run, culprits, cause, NULL);
}

// A shared connection would go on leading to the machine that a node had before.
static void close_outdated_connections(Context *ctx, NodeList nodes, const ProviderMachine *machines) {
    NodeList moved = {0};
    for (size_t i = 0; i < nodes.count; i++) {
        SshRoute known;
        if (!nodes.items[i].ssh_route || !ssh_route_of(ctx, &nodes.items[i], &known) ||
            !text_equal(ssh_route_print(ctx->arena, &known), ssh_route_print(ctx->arena, &machines[i].ssh)))
            *LIST_PUSH(ctx->arena, &moved) = nodes.items[i];
    }
    ssh_close(ctx, moved);
}

bool machines_acquire(Run *run) {
    if (run->blueprint->provider->has_registered_machines)
        return pool_acquire(run);
    Context *ctx = run->ctx;
    NodeList nodes = run->blueprint->targets;
    ProviderCluster cluster;
    ProviderMachine *machines = describe_machines(run, nodes);
    if (!machines_describe_cluster(run, &cluster) || !step_log_expect_nodes(ctx, run->place, nodes.count))
        return false;
    if (!run->blueprint->provider->acquire(ctx, &cluster, machines, nodes.count))
        return blame_machines(run, machines, nodes.count);
    close_outdated_connections(ctx, nodes, machines);
    db_begin(ctx);
    provisioning_set_confinement(ctx, cluster.cluster_id, !run->blueprint->provider->simulates_hardware);
    provisioning_set_sources(ctx, cluster.cluster_id, cluster.console_sources, cluster.gateway_sources);
    for (size_t i = 0; i < nodes.count; i++) {
        provisioning_set_machine(ctx, nodes.items[i].id, machines[i].address,
                                 ssh_route_print(ctx->arena, &machines[i].ssh));
        step_log_output(ctx, run->place, machines[i].name, 0,
                        bytes_of(text_format(ctx->arena, "address: %s\n", machines[i].address)));
    }
    return db_end(ctx);
}

bool machines_reboot(Run *run, const Node *node) {
    const Machine *registered = blueprint_machine(run->blueprint, node);
    if (registered)
        return pool_reboot(run, registered);
    if (run->blueprint->provider->has_registered_machines)
        return fail(run->ctx, ERROR_CONFLICT, "%s has no machine", node->name);
    Node copy = *node;
    ProviderCluster cluster;
    ProviderMachine machine = describe_machine(run->blueprint->plan, node);
    ssh_close(run->ctx, (NodeList){.items = &copy, .count = 1});
    return machines_describe_cluster(run, &cluster) &&
           (run->blueprint->provider->reboot(run->ctx, &cluster, &machine) || blame_machines(run, &machine, 1));
}

bool machines_build_image(Run *run, const Image *image) {
    const Provider *provider = run->blueprint->provider;
    return provider->has_registered_machines ||
           provider->build_image(run->ctx, &(ProviderImage){image->name, image->release, image->packages});
}

bool machines_set_image(Run *run) {
    if (run->blueprint->provider->has_registered_machines)
        return pool_upgrade(run);
    NodeList nodes = run->blueprint->targets;
    ProviderCluster cluster;
    ProviderMachine *machines = describe_machines(run, nodes);
    ssh_close(run->ctx, nodes);
    return machines_describe_cluster(run, &cluster) &&
           (run->blueprint->provider->set_image(run->ctx, &cluster, machines, nodes.count) ||
            blame_machines(run, machines, nodes.count));
}

bool machines_release(Run *run, NodeList nodes) {
    ssh_close(run->ctx, nodes);
    if (run->blueprint->provider->has_registered_machines)
        return pool_release(run, blueprint_machines(run->ctx->arena, run->blueprint, nodes));
    ProviderCluster cluster;
    ProviderMachine *machines = describe_machines(run, nodes);
    return machines_describe_cluster(run, &cluster) &&
           (run->blueprint->provider->release(run->ctx, &cluster, machines, nodes.count) ||
            blame_machines(run, machines, nodes.count));
}

bool machines_release_all(Run *run) {
    ProviderCluster cluster;
    if (run->blueprint->cluster->terminated_at)
        return true;
    ssh_close(run->ctx, run->blueprint->nodes);
    if (run->blueprint->provider->has_registered_machines)
        return login_addresses_release(run) && pool_release(run, run->blueprint->machines);
    return machines_describe_cluster(run, &cluster) && run->blueprint->provider->release_all(run->ctx, &cluster);
}
