#include "model/clusters/overview.h"

#include <inttypes.h>

#include "model/catalog/plan.h"
#include "model/monitoring/snapshot.h"
#include "model/nodes/slurm_node.h"
#include "model/nodes/worker_slice.h"

static HealthCheck check_source(Arena *arena, const char *name, Snapshot snapshot) {
    if (snapshot.fault)
        return (HealthCheck){name, "fault", text_format(arena, "%s: %s", snapshot.trouble, snapshot.fault)};
    if (!snapshot.taken_at)
        return (HealthCheck){name, "unknown", "Not asked yet"};
    if (snapshot.abandoned)
        return (HealthCheck){name, "unknown",
                             text_format(arena, "Not asked for %s", clock_duration(arena, snapshot.age_ms))};
    return (HealthCheck){name, "ok", "Answering"};
}

static HealthCheck check_workers(Arena *arena, const Overview *overview, int workers, HealthCheck controller) {
    if (!text_equal(controller.verdict, "ok"))
        return (HealthCheck){"Workers", "unknown", "Only the controller can tell"};
    int64_t working = overview->workers_schedulable;
    const char *reserved =
        overview->workers_reserved ? text_format(arena, ", %" PRId64 " reserved", overview->workers_reserved) : "";
    return (HealthCheck){"Workers",
                         working >= workers ? "ok"
                         : working          ? "warning"
                                            : "fault",
                         text_format(arena, "%" PRId64 " of %d take jobs%s", working, workers, reserved)};
}

static void count_nodes(Context *ctx, const Cluster *cluster, Overview *overview) {
    SlurmNodeList nodes = slurm_nodes_of(ctx, cluster->id, NULL);
    FOR_EACH (node, nodes) {
        overview->gpus += node->gpus;
        overview->mig_slices += node->mig_slices;
        overview->gpus_allocated += node->gpus_used;
        overview->workers_reserved += node->state.schedulable && node_state_is_reserved(&node->state);
        if (node->state.schedulable)
            overview->workers_schedulable++;
        else if (node->gpus > node->gpus_used)
            overview->gpus_unavailable += node->gpus - node->gpus_used;
    }
    int64_t missing = cluster->workers - (int64_t)nodes.count;
    const Plan *plan = missing > 0 ? plan_get(ctx, cluster->plan_id) : NULL;
    if (plan) {
        overview->gpus += missing * plan->gpus;
        overview->gpus_unavailable += missing * plan->gpus;
    }
    overview->gpus_busy = gpus_and_slices_busy(ctx, cluster->id);
}

static void count_jobs(Context *ctx, Id cluster_id, Overview *overview) {
    JobCountList counts = job_counts(ctx, cluster_id, &(JobFilter){0});
    FOR_EACH (count, counts) {
        if (text_equal(count->state, "RUNNING"))
            overview->jobs_running = count->jobs;
        if (text_equal(count->state, "PENDING"))
            overview->jobs_pending = count->jobs;
    }
}

Overview overview_get(Context *ctx, const Cluster *cluster) {
    Arena *arena = ctx->arena;
    Snapshot snapshot = snapshot_get(ctx, cluster->id, SOURCE_CONTROLLER);
    Overview overview = {.known = snapshot.taken_at != 0, .gpus_busy = -1};
    if (overview.known) {
        count_nodes(ctx, cluster, &overview);
        count_jobs(ctx, cluster->id, &overview);
        overview.partitions = partition_info_list(ctx, cluster->id);
        overview.hand_made = hand_made_list(ctx, cluster->id);
    }
    HealthCheck controller = check_source(arena, "Controller", snapshot);
    *LIST_PUSH(arena, &overview.health) = controller;
    *LIST_PUSH(arena, &overview.health) =
        check_source(arena, "Accounting", snapshot_get(ctx, cluster->id, SOURCE_ACCOUNTING));
    *LIST_PUSH(arena, &overview.health) = check_workers(arena, &overview, cluster->workers, controller);
    HealthCheckList others = node_health_checks(ctx, cluster->id);
    FOR_EACH (other, others)
        *LIST_PUSH(arena, &overview.health) = *other;
    return overview;
}
