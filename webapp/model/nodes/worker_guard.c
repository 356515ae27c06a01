#include "model/nodes/worker_guard.h"

#include "model/access/audit.h"
#include "model/repair/repair_record.h"

enum {
    TASK_SECONDS = 30,
    JOBS_NAMED = 10,
    FIRST_PROOF_SECONDS = 30,
    PROOF_GROWTH = 4, // with each relapse in one boot, so that a GPU which comes and goes gets few jobs
    RELAPSES_COUNTED = 5,
};

// Skips a task while an equal one is under way or has just ended. Each task is followed by a fresh reading of every
// node, which leads here again, so a task that has no effect would otherwise repeat without a pause.
static void start_task(Context *ctx, Id cluster_id, const char *script, json_t *inputs) {
    if (db_exists(ctx,
                  "select from tasks where cluster_id = $1 and inputs = $2"
                  " and (state in ('queued', 'running') and deadline > now() or finished_at > now() - interval '5 s')",
                  PARAMS(DB_INT(cluster_id), json_print(ctx->arena, inputs))))
        json_decref(inputs);
    else
        worker_task(ctx, cluster_id, script, inputs);
}

static void record(Context *ctx, Id cluster_id, const Worker *worker, const char *action, const char *detail) {
    const Cluster *cluster = cluster_get(ctx, cluster_id);
    if (cluster)
        audit_record(ctx, cluster->project_id, action, text_format(ctx->arena, "%s/%s", cluster->name, worker->name),
                     detail);
}

static TextList jobs_hit(Context *ctx, Id cluster_id, const Worker *worker) {
    PlacementList placements = slurm_node_placements(ctx, cluster_id, worker->name);
    TextList jobs = {0};
    FOR_EACH (placement, placements)
        FOR_EACH (gpu, placement->gpus)
            if (gpu_faults_concern(worker->gpu_faults, *gpu) && !text_list_has(jobs, placement->job_id))
                text_list_add(ctx->arena, &jobs, placement->job_id);
    return jobs;
}

// Records the fault, and the boot in which it was seen. The jobs that it hit are added up over the readings, since the
// queue's snapshot may lag behind the fault.
static void hold(Context *ctx, Id cluster_id, const Worker *worker) {
    if (!worker_hold(ctx, worker))
        record(ctx, cluster_id, worker, "node.auto_drain", worker->gpu_fault);
    db_run(
        ctx,
        "insert into node_holds as old values ($1, $2, $3, $4) on conflict (node_id) do update set boot = $2, cause = $3,"
        " jobs = array(select distinct unnest(old.jobs || $4) order by 1) where (old.boot, old.cause) <> ($2, $3) or not old.jobs @> $4",
        PARAMS(DB_INT(worker->id), worker->boot, worker->gpu_fault,
               db_array(ctx->arena, jobs_hit(ctx, cluster_id, worker))));
}

const char *worker_hold(Context *ctx, const Worker *worker) {
    Row row;
    if (!db_find(ctx, "select cause, jobs from node_holds where node_id = $1", PARAMS(DB_INT(worker->id)), &row))
        return NULL;
    TextList jobs = row_texts(row, "jobs");
    if (!jobs.count)
        return row_text(row, "cause");
    return text_format(ctx->arena, "%s; it hit job%s %s", row_text(row, "cause"), jobs.count > 1 ? "s" : "",
                       text_name_some(ctx->arena, jobs, JOBS_NAMED));
}

// How the reason begins, if Drover's may take its place; NULL for a person's. A broken GPU leaves jobs that cannot be
// killed and may hang the node, and Slurm then writes its own note over any other.
static const char *replaceable_beginning(const char *reason) {
    static const char *const BEGINNINGS[] = {REASON_OURS, "Kill task failed", "Not responding"};
    for (size_t i = 0; i < COUNT_OF(BEGINNINGS) && !text_starts_with(reason, REASON_REPAIR); i++)
        if (text_is_empty(reason) || text_starts_with(reason, BEGINNINGS[i]))
            return BEGINNINGS[i];
    return NULL;
}

static void keep_drained(Context *ctx, Id cluster_id, const Worker *worker, const char *cause) {
    const char *reason = worker->slurm ? worker->slurm->reason : NULL;
    const char *wanted = text_trim(ctx->arena, text_format(ctx->arena, REASON_GPU_FAULT "%s", cause));
    const char *replaces = replaceable_beginning(reason);
    if (replaces && !text_equal(reason, wanted) && auto_drain_is_on(ctx, cluster_id))
        start_task(ctx, cluster_id, "tasks/drain.sh",
                   json_pack("{s:s, s:s, s:s}", "node", worker->name, "reason", wanted, "replaces", replaces));
}

// A reboot that was cancelled once the order had gone out goes on, and a reading from before it proves nothing. If the
// same boot is still there much later, the order never arrived.
static bool is_about_to_reboot(Context *ctx, Id cluster_id, const Worker *worker) {
    return db_exists(ctx,
                     "select from operations where cluster_id = $1 and kind in ('reboot-node', 'repair')"
                     " and parameters ->> 'node_id' = $2 and parameters ->> 'boot' = $3"
                     " and finished_at > now() - interval '10 minutes'",
                     PARAMS(DB_INT(cluster_id), DB_INT(worker->id), worker->boot));
}

// Resumes a worker that Drover drained for a GPU fault, or for a reboot or a repair that is over. The task is
// told how the reason must begin, so it does not lift a drain that a person has set since the snapshot.
static void lift_own_drain(Context *ctx, Id cluster_id, const Worker *worker) {
    static const char *const BEGINNINGS[] = {REASON_GPU_FAULT, REASON_REBOOT, REASON_CHECKING, REASON_REPAIR};
    const char *reason = worker->slurm ? worker->slurm->reason : NULL;
    const char *ours = NULL;
    for (size_t i = 0; i < COUNT_OF(BEGINNINGS); i++)
        ours = text_starts_with(reason, BEGINNINGS[i]) ? BEGINNINGS[i] : ours;
    if (!ours || (text_equal(ours, REASON_REPAIR) && repair_keeps_drain(ctx, worker->id)) ||
        worker_unfinished_reboot(ctx, cluster_id, worker) || is_about_to_reboot(ctx, cluster_id, worker) || failed(ctx))
        return;
    // What the node's own checks object to is theirs to lift.
    const NodeFault *fault = auto_drain_is_on(ctx, cluster_id) ? node_faults_lasting(worker->node_faults) : NULL;
    if (fault)
        start_task(ctx, cluster_id, "tasks/drain.sh",
                   json_pack("{s:s, s:s+, s:s}", "node", worker->name, "reason", REASON_HEALTH, fault->what, "replaces",
                             ours));
    else
        start_task(ctx, cluster_id, "tasks/resume.sh", json_pack("{s:s, s:s}", "node", worker->name, "lifts", ours));
}

// The hold's reason may have taken the place of such an operation's, which must not find the worker given new jobs.
static bool is_being_emptied(Context *ctx, Id cluster_id) {
    return db_exists(ctx,
                     "select from operations where cluster_id = $1 and state in ('running', 'waiting')"
                     " and kind in ('scale-down', 'replace', 'update-image')",
                     PARAMS(DB_INT(cluster_id)));
}

// For a held worker whose GPUs are sound now.
static void release_when_proved(Context *ctx, Id cluster_id, const Worker *worker) {
    if (db_change(ctx, "delete from node_holds where node_id = $1 and boot <> $2",
                  PARAMS(DB_INT(worker->id), worker->boot))) {
        record(ctx, cluster_id, worker, "node.auto_resume", "It has booted again, and shows no fault");
        return;
    }
    db_run(ctx, "update node_holds set sound_since = $2 where node_id = $1 and sound_since is null",
           PARAMS(DB_INT(worker->id), DB_TIME(worker->gpus_read_at)));
    if (!is_being_emptied(ctx, cluster_id) &&
        db_change(
            ctx,
            "with lifted as (delete from node_holds h using node_readings r"
            "  where h.node_id = $1 and r.node_id = $1 and r.gpus_read_at >= h.sound_since"
            "   + make_interval(secs => $2 * $3::real ^ least(r.gpu_recoveries, $4)) returning h.node_id)"
            " update node_readings set gpu_recoveries = gpu_recoveries + 1 where node_id in (table lifted)",
            PARAMS(DB_INT(worker->id), DB_INT(FIRST_PROOF_SECONDS), DB_INT(PROOF_GROWTH), DB_INT(RELAPSES_COUNTED))))
        record(ctx, cluster_id, worker, "node.auto_resume", "Its GPUs have come back, and stayed without a fault");
}

bool worker_guard(Context *ctx, Id cluster_id, const Worker *worker) {
    db_begin(ctx); // so that an audit entry gets the outcome of its drain or resume
    if (worker->gpu_fault_is_certain && auto_drain_is_on(ctx, cluster_id))
        hold(ctx, cluster_id, worker);
    const char *cause = worker_hold(ctx, worker);
    if (cause && worker->gpus_are_sound) {
        release_when_proved(ctx, cluster_id, worker);
        cause = worker_hold(ctx, worker);
    } else if (cause && worker->gpu_fault) {
        db_run(ctx, "update node_holds set sound_since = null where node_id = $1 and sound_since is not null",
               PARAMS(DB_INT(worker->id)));
    }
    if (cause)
        keep_drained(ctx, cluster_id, worker, cause);
    else if (worker->gpus_are_sound)
        lift_own_drain(ctx, cluster_id, worker);
    return db_end(ctx);
}

Id worker_unfinished_reboot(Context *ctx, Id cluster_id, const Worker *worker) {
    return db_int(ctx,
                  "select id from operations where cluster_id = $1 and state in ('queued', 'running', 'waiting')"
                  " and kind in ('reboot-node', 'repair') and parameters ->> 'node_id' = $2",
                  PARAMS(DB_INT(cluster_id), DB_INT(worker->id)));
}

const Task *worker_task(Context *ctx, Id cluster_id, const char *script, json_t *inputs) {
    return task_start(ctx, &(TaskRequest){.cluster_id = cluster_id,
                                          .roles = NODE_CONTROLLER,
                                          .script = script,
                                          .inputs = json_keep(ctx->arena, inputs),
                                          .seconds = TASK_SECONDS,
                                          .changes = true});
}
