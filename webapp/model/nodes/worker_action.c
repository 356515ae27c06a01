#include "model/nodes/worker_action.h"

#include <inttypes.h>

#include "model/access/audit.h"
#include "model/jobs/job.h"
#include "model/kit/name.h"
#include "model/kit/preview.h"
#include "model/nodes/worker_guard.h"
#include "model/operations/operation.h"
#include "model/repair/repair_record.h"

static bool is_for_a_fault(const char *reason) {
    static const char *const BEGINNINGS[] = {REASON_GPU_FAULT, REASON_CHECKING, REASON_HEALTH, REASON_FAILED_CHECK,
                                             REASON_REPAIR};
    for (size_t i = 0; i < COUNT_OF(BEGINNINGS); i++)
        if (text_starts_with(reason, BEGINNINGS[i]))
            return true;
    return false;
}

static const char *refusal_to_resume(Context *ctx, const Cluster *cluster, const Worker *worker) {
    const char *reason = worker->slurm ? worker->slurm->reason : NULL;
    if (worker->is_starting)
        return "It has booted, and waits for its GPUs before it joins Slurm.";
    if (repair_is_under_way(ctx, worker->id))
        return "It is being repaired, and returns by itself. Its incident says what that waits for.";
    if (worker_hold(ctx, worker) && !worker->gpus_are_sound && auto_drain_is_on(ctx, cluster->id))
        return "It was drained for a GPU fault, and returns by itself once that is gone, which may take a reboot. To use it as it is, switch auto-repair off.";
    const NodeFault *fault = node_faults_lasting(worker->node_faults);
    if (fault && auto_drain_is_on(ctx, cluster->id))
        return text_format(ctx->arena,
                           "%s. It returns by itself once that is gone. To use it as it is, switch auto-repair off.",
                           fault->what);
    if (text_starts_with(reason, REASON_OURS) && !is_for_a_fault(reason))
        return "Drover has drained it for an operation. Cancel that in Activity.";
    return text_is_empty(reason) ? "It is neither drained nor down." : NULL;
}

const char *worker_action_refusal(Context *ctx, WorkerAction action, const Cluster *cluster, const Worker *worker) {
    if (cluster->status != STATUS_RUNNING)
        return "Nodes can be changed when the cluster is running.";
    if (action == WORKER_REBOOT && worker_unfinished_reboot(ctx, cluster->id, worker))
        return "Its reboot is under way, or waiting for jobs. See Activity.";
    return action == WORKER_RESUME ? refusal_to_resume(ctx, cluster, worker) : NULL;
}

// Inside the action's transaction.
static bool begin(Context *ctx, WorkerAction action, const Project *project, const Cluster *cluster,
                  const Worker *worker, const char *detail) {
    static const char *const AUDITED[WORKER_ACTION_COUNT] = {"node.drain", "node.resume", "node.reboot"};
    cluster = project_require_role(ctx, project, ROLE_ADMIN) ? cluster_lock(ctx, cluster->id) : NULL;
    if (!cluster)
        return false;
    const char *refusal = worker_action_refusal(ctx, action, cluster, worker);
    if (refusal)
        return fail(ctx, ERROR_CONFLICT, "%s", refusal);
    return audit_record(ctx, project->id, AUDITED[action],
                        text_format(ctx->arena, "%s/%s", cluster->name, worker->name), detail) &&
           !failed(ctx);
}

const Task *worker_drain(Context *ctx, const Project *project, const Cluster *cluster, const Worker *worker,
                         const char *reason) {
    const Task *task = NULL;
    db_begin(ctx);
    // Slurm sees only root, so the reason says who. That also keeps it from passing for one of Drover's own.
    if (label_check(ctx, "reason", "A reason", reason, DRAIN_REASON_LIMIT) &&
        begin(ctx, WORKER_DRAIN, project, cluster, worker, reason))
        task = worker_task(ctx, cluster->id, "tasks/drain.sh",
                           json_pack("{s:s, s:s++}", "node", worker->name, "reason", ctx->actor.name, ": ", reason));
    return db_end(ctx) ? task : NULL;
}

const Task *worker_resume(Context *ctx, const Project *project, const Cluster *cluster, const Worker *worker) {
    const Task *task = NULL;
    db_begin(ctx);
    if (begin(ctx, WORKER_RESUME, project, cluster, worker, NULL)) {
        db_run(ctx, "delete from node_holds where node_id = $1", PARAMS(DB_INT(worker->id)));
        task = worker_task(ctx, cluster->id, "tasks/resume.sh",
                           json_pack("{s:s, s:s}", "node", worker->name, "lifts", ""));
    }
    return db_end(ctx) ? task : NULL;
}

static bool is_placed(PlacementList placements, const char *job_id) {
    FOR_EACH (placement, placements)
        if (text_equal(placement->job_id, job_id))
            return true;
    return false;
}

static JobList show_jobs(Context *ctx, Id cluster_id, const Worker *worker) {
    Arena *arena = ctx->arena;
    int64_t total;
    JobList jobs = job_list_at_risk(ctx, cluster_id, text_words(arena, worker->name), JOBS_AT_RISK_ALL, &total);
    preview_show(
        ctx, text_format(arena, "worker %" PRId64 " %s", worker->id, text_join(arena, job_numbers(arena, jobs), " ")));
    return jobs;
}

PlacementList worker_preview_jobs(Context *ctx, Id cluster_id, const Worker *worker) {
    PlacementList placements = slurm_node_placements(ctx, cluster_id, worker->name);
    JobList jobs = show_jobs(ctx, cluster_id, worker);
    FOR_EACH (job, jobs)
        if (!is_placed(placements, job->id))
            *LIST_PUSH(ctx->arena, &placements) =
                (Placement){.job_id = job->id, .job_name = job->name, .user = job->user};
    return placements;
}

Id worker_reboot(Context *ctx, const Project *project, const Cluster *cluster, const Worker *worker, const char *when) {
    when = text_or(when, "wait");
    if (!text_equal(when, "wait") && !text_equal(when, "now"))
        fail_field(ctx, "when", "Choose \"wait\" or \"now\"");
    Id operation_id = 0;
    db_begin(ctx);
    bool may_begin = begin(ctx, WORKER_REBOOT, project, cluster, worker, when);
    json_t *parameters =
        JSON_MAKE(ctx->arena, "{s:s, s:I, s:s}", "node", worker->name, "node_id", (json_int_t)worker->id, "when", when);
    preview_note_jobs(ctx, parameters, job_numbers(ctx->arena, show_jobs(ctx, cluster->id, worker)));
    if (may_begin && preview_confirm(ctx))
        operation_id = operation_queue(ctx, &(OperationRequest){
                                                .kind = "reboot-node",
                                                .title = text_format(ctx->arena, "Reboot %s", worker->name),
                                                .project_id = project->id,
                                                .cluster_id = cluster->id,
                                                .parameters = parameters,
                                                .cancellable = true,
                                            });
    return db_end(ctx) ? operation_id : 0;
}
