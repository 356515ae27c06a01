#include "runner/blueprint.h"

#include "model/security_group.h"

static void add_node(Arena *arena, Blueprint *blueprint, const Node *node) {
    *LIST_PUSH(arena, &blueprint->nodes) = *node;
    if (node->roles & NODE_CONTROLLER)
        *LIST_PUSH(arena, &blueprint->controller) = *node;
    if (node->roles & NODE_LOGIN)
        *LIST_PUSH(arena, &blueprint->login) = *node;
    if (node->roles & NODE_WORKER)
        *LIST_PUSH(arena, &blueprint->workers) = *node;
    if (node->roles & NODE_WORKER && !node->joined_at)
        *LIST_PUSH(arena, &blueprint->new_workers) = *node;
}

const Blueprint *blueprint_load(Context *ctx, Id cluster_id) {
    Blueprint *blueprint = ARENA_NEW(ctx->arena, Blueprint);
    if (!(blueprint->cluster = cluster_get(ctx, cluster_id)) ||
        !(blueprint->plan = plan_get(ctx, blueprint->cluster->plan_id)) ||
        !(blueprint->image = image_get(ctx, blueprint->cluster->image_id)))
        return NULL;
    if (!(blueprint->provider = provider_named(blueprint->plan->provider)))
        fail(ctx, ERROR_EXTERNAL, "This runner has no provider named %s", blueprint->plan->provider);
    blueprint->mounts = mounts_of_cluster(ctx, cluster_id);
    blueprint->machines = machines_of_cluster(ctx, cluster_id);
    NodeList nodes = nodes_of_cluster(ctx, cluster_id);
    for (size_t i = 0; i < nodes.count; i++)
        if (!nodes.items[i].released_at)
            add_node(ctx->arena, blueprint, &nodes.items[i]);
    return failed(ctx) ? NULL : blueprint;
}

ProviderRuleList blueprint_rules(Context *ctx, const Blueprint *blueprint) {
    ProviderRuleList rules = {0};
    SecurityRuleList wanted = security_rules_of_cluster(ctx, blueprint->cluster->id);
    for (size_t i = 0; i < wanted.count; i++) {
        const SecurityRule *rule = &wanted.items[i];
        *LIST_PUSH(ctx->arena, &rules) =
            (ProviderRule){rule->protocol, rule->first_port, rule->last_port, rule->source};
    }
    return rules;
}

const Node *blueprint_node(const Blueprint *blueprint, Id node_id) {
    for (size_t i = 0; i < blueprint->nodes.count; i++)
        if (blueprint->nodes.items[i].id == node_id)
            return &blueprint->nodes.items[i];
    return NULL;
}

const Machine *blueprint_machine(const Blueprint *blueprint, const Node *node) {
    for (size_t i = 0; i < blueprint->machines.count; i++)
        if (blueprint->machines.items[i].node_id == node->id)
            return &blueprint->machines.items[i];
    return NULL;
}
