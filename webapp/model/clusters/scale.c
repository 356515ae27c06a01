#include "model/clusters/scale.h"

#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "model/clusters/action.h"
#include "model/kit/name.h"
#include "model/machines/machine_tenants.h"
#include "model/machines/machine_use.h"
#include "model/nodes/node_change.h"
#include "model/nodes/slurm_node.h"
#include "model/nodes/worker_ties.h"
#include "model/slurm_config/partition_use.h"

ActionPart preview_scale, store_scale, preview_replace;

const char *scale_worker_obstacle(Context *ctx, const Cluster *cluster, const char *name) {
    if (cluster->status != STATUS_RUNNING)
        return "Nodes can be changed when the cluster is running.";
    TextList titles = db_texts(ctx,
                               "select title from operations where cluster_id = $1 and parameters -> 'nodes' ? $2"
                               " and state in ('queued', 'running', 'waiting')",
                               PARAMS(DB_INT(cluster->id), name));
    return titles.count ? text_format(ctx->arena, "%s is part of \"%s\". Wait for that, or cancel it in Activity.",
                                      name, titles.items[0])
                        : NULL;
}

static void add_price(Context *ctx, const Cluster *cluster, int64_t workers, const char *since, Preview *preview) {
    ClusterBilling billing = billing_of_cluster(ctx, cluster);
    const char *currency = currency_get(ctx);
    if (billing.type == PLAN_ON_DEMAND)
        preview_add(ctx, &preview->effects, "%s, the cluster costs %s an hour instead of %s.", since,
                    money_format(ctx->arena, term_quote(billing.node_hourly, workers, NULL, ctx->now).hourly, currency),
                    money_format(ctx->arena, billing.hourly, currency));
}

static bool preview_growth(Context *ctx, const Cluster *cluster, int64_t workers, Preview *preview) {
    if (workers > WORKER_LIMIT)
        return fail_field(ctx, "workers", "A cluster may have at most %d workers", WORKER_LIMIT);
    if (!billing_check_size(ctx, cluster, workers))
        return false;
    preview->kind = "scale-up";
    preview->added = workers_next_names(ctx, cluster->id, workers - cluster->workers);
    json_object_set_new(preview->parameters, "nodes", json_texts(preview->added));
    preview_add(ctx, &preview->effects,
                "Adds %s, with all that the others have. Each passes a test job before it takes any other.",
                action_name_workers(ctx->arena, preview->added));
    action_tell_job_defaults(ctx, cluster, true, preview);
    add_price(ctx, cluster, workers, "Once they have joined", preview);
    return true;
}

static bool check_picks(Context *ctx, const Cluster *cluster, TextList picks, int64_t count) {
    NodeList nodes = nodes_of_cluster(ctx, cluster->id);
    if ((int64_t)picks.count != count)
        return fail_field(ctx, "remove", "That size means removing %s, and you picked %zu",
                          text_count(ctx->arena, count, "worker"), picks.count);
    for (size_t i = 0; i < picks.count; i++) {
        const Node *node = node_named(nodes, picks.items[i]);
        if (!node || !(node->roles & NODE_WORKER))
            return fail_field(ctx, "remove", "This cluster has no worker named %s",
                              name_quote(ctx->arena, picks.items[i]));
        if (text_list_has((TextList){.items = picks.items, .count = i}, node->name))
            return fail_field(ctx, "remove", "%s is picked twice", node->name);
        const char *obstacle = scale_worker_obstacle(ctx, cluster, node->name);
        if (obstacle)
            return fail_field(ctx, "remove", "%s", obstacle);
    }
    return true;
}

static TextList choose(Context *ctx, Id cluster_id, int64_t count, TieList ties) {
    DbParams cluster = PARAMS(DB_INT(cluster_id));
    RemovalOrder order = {
        .busy = db_texts(ctx, "select distinct node from job_placements where cluster_id = $1", cluster),
        .needed = ties_workers(ctx->arena, ties),
    };
    SlurmNodeList nodes = slurm_nodes_of(ctx, cluster_id, NULL);
    FOR_EACH (node, nodes)
        if (node->is_held_by_person)
            text_list_add(ctx->arena, &order.held, node->name);
    TextList asked_for = workers_asked_for(ctx, cluster_id);
    for (size_t i = 0; i < asked_for.count; i++)
        text_list_add(ctx->arena, &order.needed, asked_for.items[i]);
    return workers_to_remove(ctx, cluster_id, count, &order);
}

static void add_losses(Context *ctx, Id cluster_id, TieList ties, Preview *preview) {
    preview->warnings = slurm_config_losing_workers(ctx, cluster_id, preview->vacated);
    TextList losses = ties_describe_losses(ctx, cluster_id, ties, preview->vacated);
    FOR_EACH_TEXT (loss, losses)
        text_list_add(ctx->arena, &preview->warnings, loss);
    preview_add(ctx, &preview->warnings, "Files on a removed worker's own disks are lost. Volumes keep theirs.");
}

// A Retry has no preview of its own, so it may shrink only what was named the first time.
static bool agree_on_ties(Context *ctx, const ActionRequest *request, TieList ties, Preview *preview) {
    TextList unnamed = ties_on(ctx->arena, ties_except(ctx->arena, ties, request->named_ties), preview->vacated);
    if (request->is_retry && unnamed.count)
        return fail(ctx, ERROR_CONFLICT, "It would now also shrink the %s. Choose Scale Cluster for a new preview.",
                    text_join(ctx->arena, unnamed, ", the "));
    TextList named = request->is_retry ? request->named_ties : unnamed;
    return json_object_set_new(preview->parameters, "ties", json_texts(named)) == 0;
}

static bool preview_shrinking(Context *ctx, const Cluster *cluster, int64_t workers, const ActionRequest *request,
                              Preview *preview) {
    TextList picks = request->remove;
    int64_t count = cluster->workers - workers;
    if (picks.count && !check_picks(ctx, cluster, picks, count))
        return false;
    TieList ties = ties_of(ctx, cluster->id);
    preview->kind = "scale-down";
    preview->vacated = picks.count ? picks : choose(ctx, cluster->id, count, ties);
    if ((int64_t)preview->vacated.count < count)
        return fail(ctx, ERROR_CONFLICT,
                    "Too many workers are being replaced. Wait for that, or cancel it in Activity.");
    json_object_set_new(preview->parameters, "nodes", json_texts(preview->vacated));
    json_object_set_new(preview->parameters, "picked", json_boolean(picks.count));
    preview_add(ctx, &preview->effects, "Removes %s.%s", action_name_workers(ctx->arena, preview->vacated),
                picks.count ? "" : " Idle workers go first, by what Slurm says when the operation starts.");
    add_price(ctx, cluster, workers, "From the removal on", preview);
    add_losses(ctx, cluster->id, ties, preview);
    return agree_on_ties(ctx, request, ties, preview);
}

// A program that asks for the size it wants need not look first. Its kind stays "scale", so that it takes over the work
// of no failed scaling.
static bool preview_same_size(Context *ctx, const Cluster *cluster, Preview *preview) {
    const char *size = text_count(ctx->arena, cluster->workers, "worker");
    preview->title = text_format(ctx->arena, "Keep the size of %s", size);
    preview->done = "Nothing to change";
    preview_add(ctx, &preview->effects, "The cluster has %s already, so nothing changes.", size);
    return true;
}

bool preview_scale(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    int64_t workers = request->workers;
    if (workers == -1 && !request->remove.count)
        return fail_field(ctx, "workers", "Give the number of workers that the cluster should have");
    if (workers == -1)
        workers = cluster->workers - (int64_t)request->remove.count;
    if (workers < 1)
        return fail_field(ctx, "workers", "Node count cannot be less than 1");
    if (workers >= cluster->workers && request->remove.count)
        return fail_field(ctx, "remove", "Workers can be picked only when scaling down");
    if (workers == cluster->workers)
        return preview_same_size(ctx, cluster, preview);
    json_object_set_new(preview->parameters, "workers", json_integer(workers));
    preview->title = text_format(ctx->arena, "Scale %s from %d to %s", workers > cluster->workers ? "up" : "down",
                                 cluster->workers, text_count(ctx->arena, workers, "worker"));
    return workers > cluster->workers ? preview_growth(ctx, cluster, workers, preview)
                                      : preview_shrinking(ctx, cluster, workers, request, preview);
}

bool store_scale(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    return !preview->added.count || workers_add(ctx, cluster->id, preview->added);
}

static bool refuse_for_inventory(Context *ctx, const Cluster *cluster) {
    int64_t kept = tenants_kept_from(ctx, cluster->plan_id, cluster->project_id);
    if (kept)
        return fail(ctx, ERROR_CONFLICT, "Inventory not available. %s",
                    tenants_explain(ctx->arena, kept, "free machine"));
    return fail(ctx, ERROR_CONFLICT, "Inventory not available: %s has no free machine that suits the image %s.",
                cluster->plan, cluster->image);
}

bool preview_replace(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    const Node *node = node_named(nodes_of_cluster(ctx, cluster->id), request->node);
    if (!node || !(node->roles & NODE_WORKER))
        return fail(ctx, ERROR_NOT_FOUND, "This cluster has no such worker.");
    const char *obstacle = scale_worker_obstacle(ctx, cluster, node->name);
    if (obstacle)
        return fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    if (machines_free_for(ctx, cluster->id, true) == 0)
        return refuse_for_inventory(ctx, cluster);
    preview->title = text_format(ctx->arena, "Replace %s", node->name);
    text_list_add(ctx->arena, &preview->vacated, node->name);
    json_object_set_new(preview->parameters, "node", json_string(node->name));
    json_object_set_new(preview->parameters, "node_id", json_integer(node->id));
    json_object_set_new(preview->parameters, "nodes", json_texts(preview->vacated));
    preview_add(
        ctx, &preview->effects,
        "%s gets another machine, which passes a test job. It keeps its name, partitions, reservations and features, and a person's drain.",
        node->name);
    action_tell_job_defaults(ctx, cluster, true, preview);
    preview_add(ctx, &preview->effects, "The price stays the same.");
    preview_add(ctx, &preview->warnings, "Files on the old machine's own disks are lost. Volumes keep theirs.");
    return true;
}
