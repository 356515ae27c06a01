// Run Checks, a row of the table of actions.
#include "model/checks/check.h"
#include "model/clusters/action.h"
#include "model/kit/name.h"
#include "model/nodes/node.h"
#include "model/repair/repair_mode.h"

ActionPart preview_check;

static TextList chosen_workers(Context *ctx, const Cluster *cluster, TextList named) {
    NodeList nodes = nodes_of_cluster(ctx, cluster->id);
    TextList all = {0};
    FOR_EACH (node, nodes)
        if (node->roles & NODE_WORKER)
            text_list_add(ctx->arena, &all, node->name);
    TextList unknown = text_list_except(ctx->arena, named, all);
    if (unknown.count)
        fail_field(ctx, "nodes", "The cluster has no worker named %s", name_quote(ctx->arena, unknown.items[0]));
    return named.count ? text_list_among(ctx->arena, all, named) : all;
}

bool preview_check(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    int64_t level = request->level ? request->level : CHECK_SHORT;
    if (level < CHECK_SHORT || level > CHECK_LONG)
        fail_field(ctx, "level", "Choose level 1, 2 or 3");
    TextList workers = chosen_workers(ctx, cluster, request->nodes);
    if (failed(ctx))
        return false;
    preview->title = check_title(ctx->arena, workers, level);
    preview->parameters = check_parameters(ctx, cluster->id, workers, level, "demand");
    preview->facts = text_join(ctx->arena, workers, " ");
    preview_add(ctx, &preview->effects,
                "DCGM's diagnostics and NCCL's all-reduce run on each worker that is idle. "
                "One that is busy, reserved or drained by a person is left out.");
    if (level >= CHECK_WITH_PAIRS)
        preview_add(ctx, &preview->effects,
                    "Then NCCL and RDMA are measured between pairs, for which any idle worker may be the partner.");
    preview_add(ctx, &preview->effects, "%s",
                level == CHECK_SHORT ? "A job that arrives meanwhile waits for it, as a rule under a minute."
                                     : "It gives way as soon as a job wants the worker.");
    if (auto_drain_is_on(ctx, cluster->id))
        preview_add(ctx, &preview->effects,
                    "A worker that fails is drained, and one that a check had drained "
                    "returns if it passes.");
    if (cluster->simulated)
        preview_add(ctx, &preview->effects, "The GPUs are simulated, and so are the results.");
    return true;
}
