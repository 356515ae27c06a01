#include "remote/blueprint.h"

#include "model/clusters/cluster_release.h"

static void add_node(Arena *arena, Blueprint *blueprint, const Node *node, bool is_target) {
    *LIST_PUSH(arena, &blueprint->nodes) = *node;
    if (node->roles & NODE_CONTROLLER)
        *LIST_PUSH(arena, &blueprint->controller) = *node;
    if (node->roles & NODE_LOGIN)
        *LIST_PUSH(arena, &blueprint->login) = *node;
    if (node->roles & NODE_WORKER)
        *LIST_PUSH(arena, &blueprint->workers) = *node;
    if (is_target)
        *LIST_PUSH(arena, &blueprint->targets) = *node;
    if (is_target && node->roles & NODE_WORKER && !node->joined_at)
        *LIST_PUSH(arena, &blueprint->new_workers) = *node;
}

const Blueprint *blueprint_load(Context *ctx, Id cluster_id) {
    return blueprint_load_for(ctx, cluster_id, (TextList){0});
}

const Blueprint *blueprint_load_for(Context *ctx, Id cluster_id, TextList targets) {
    Blueprint *blueprint = ARENA_NEW(ctx->arena, Blueprint);
    if (!(blueprint->cluster = cluster_get(ctx, cluster_id)) ||
        !(blueprint->plan = plan_get(ctx, blueprint->cluster->plan_id)) ||
        !(blueprint->image = image_of_cluster(ctx, blueprint->cluster)))
        return NULL;
    blueprint->mounts = mounts_of_cluster(ctx, cluster_id);
    blueprint->machines = machines_of_cluster(ctx, cluster_id);
    NodeList nodes = nodes_of_cluster(ctx, cluster_id);
    FOR_EACH (node, nodes) {
        bool is_named = text_list_has(targets, node->name);
        if (!node->released_at && (is_named || node->address || blueprint->cluster->status != STATUS_RUNNING))
            add_node(ctx->arena, blueprint, node, is_named || !targets.count);
    }
    blueprint->leaving = nodes_leaving(ctx, cluster_id);
    return failed(ctx) ? NULL : blueprint;
}

const Node *blueprint_node(const Blueprint *blueprint, Id node_id) {
    for (size_t i = 0; i < blueprint->nodes.count; i++)
        if (blueprint->nodes.items[i].id == node_id)
            return &blueprint->nodes.items[i];
    for (size_t i = 0; i < blueprint->leaving.count; i++)
        if (blueprint->leaving.items[i].id == node_id)
            return &blueprint->leaving.items[i];
    return NULL;
}

const Machine *blueprint_machine(const Blueprint *blueprint, const Node *node) {
    FOR_EACH (machine, blueprint->machines)
        if (machine->node_id == node->id)
            return machine;
    return NULL;
}

MachineList blueprint_machines(Arena *arena, const Blueprint *blueprint, NodeList nodes) {
    MachineList machines = {0};
    FOR_EACH (node, nodes) {
        const Machine *machine = blueprint_machine(blueprint, node);
        if (machine)
            *LIST_PUSH(arena, &machines) = *machine;
    }
    return machines;
}

Node machine_as_node(const Machine *machine) {
    return (Node){.id = machine->node_id,
                  .name = text_or(machine->node, machine->name),
                  .address = machine->peer_address,
                  .ssh_route = machine->ssh_route};
}
