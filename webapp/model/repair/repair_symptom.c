#include "model/repair/repair_symptom.h"

#include <string.h>

#include "db/db.h"
#include "model/checks/check.h"
#include "model/monitoring/watch.h"
#include "model/nodes/worker_guard.h"

enum {
    BETWEEN_READINGS_MS = 20 * SECOND_MS,
    BOOT_IS_NEWS_MS = 30 * MINUTE_MS,
    XIDS_QUOTED = 20,
};

static const char *gpus_in_evidence(Arena *arena, const Worker *worker) {
    TextList lines = {0};
    FOR_EACH (device, worker->gpus)
        if (device->problem && device->gpu.uuid)
            text_list_format(arena, &lines, "GPU %d is %s\n", device->gpu.index, device->gpu.uuid);
    return text_join(arena, lines, "");
}

static Symptom gpu_symptom(Context *ctx, const Worker *worker) {
    Row row;
    Symptom symptom = {FAULT_GPU, worker->gpu_fault, gpus_in_evidence(ctx->arena, worker),
                       worker->gpus_read_at - BETWEEN_READINGS_MS};
    if (db_find(
            ctx,
            "select min(at) filter (where severity = 'hardware') as first,"
            " string_agg(format('XID %s at %s: %s', number, bus, text), E'\\n' order by id) as lines"
            " from (select * from xids where node_id = $1 and boot = $2 order by severity <> 'hardware', id limit $3) x",
            PARAMS(DB_INT(worker->id), worker->boot, DB_INT(XIDS_QUOTED)), &row) &&
        !row_is_null(row, "lines")) {
        symptom.evidence = text_format(ctx->arena, "%s%s", symptom.evidence, row_text(row, "lines"));
        if (!row_is_null(row, "first"))
            symptom.began_at = row_time(row, "first");
    }
    return symptom;
}

static const NodeFault *worst_hardware_fault(const Worker *worker) {
    FOR_EACH (fault, worker->node_faults)
        if (fault->is_hardware)
            return fault;
    return NULL;
}

const Symptom *symptom_of(Context *ctx, const Worker *worker) {
    Symptom *symptom = ARENA_NEW(ctx->arena, Symptom);
    const NodeFault *fault = worst_hardware_fault(worker);
    const char *reason = worker->slurm ? worker->slurm->reason : NULL;
    if (worker->gpu_fault_is_certain) {
        *symptom = gpu_symptom(ctx, worker);
    } else if (fault) {
        *symptom = (Symptom){FAULT_HARDWARE, fault->what, fault->evidence, fault->since};
    } else if (text_starts_with(reason, REASON_FAILED_CHECK)) {
        const CheckFailure *failure = checks_failure_since(ctx, worker->id, ctx->now - DAY_MS);
        *symptom = (Symptom){FAULT_CHECK, failure ? failure->cause : reason + strlen(REASON_FAILED_CHECK),
                             failure ? failure->evidence : NULL, ctx->now};
    }
    return symptom->cause ? symptom : NULL;
}

static void add_to_reach(Arena *arena, Reach *reach, int gpu, FaultHarm harm) {
    if (harm == HARM_NONE)
        return;
    if (gpu < 0)
        reach->all_are_suspect = true;
    else
        *LIST_PUSH(arena, harm == HARM_KILLS ? &reach->killed : &reach->suspect) = gpu;
}

static int index_of_gpu(const Worker *worker, const char *bus) {
    FOR_EACH (device, worker->gpus)
        if (bus && text_equal(device->gpu.bus, bus))
            return device->gpu.index;
    return -1;
}

// A job that is still running is requeued only where the fault is surely on one of its own GPUs.
Reach symptom_reach(Arena *arena, const Worker *worker) {
    Reach reach = {0};
    FOR_EACH (fault, worker->gpu_faults)
        add_to_reach(arena, &reach, fault->gpu, fault->health == HEALTH_GPU_ERROR ? HARM_MAY_KILL : HARM_KILLS);
    FOR_EACH (fault, worker->node_faults)
        if (fault->is_hardware)
            add_to_reach(arena, &reach, index_of_gpu(worker, fault->bus), fault->harm);
    return reach;
}

// Whether Slurm had to end runs that it took for running across the boot, and no incident knows of them. Where the
// controller booted too, the whole site was down, which says nothing about this worker.
static bool has_booted_under_jobs(Context *ctx, Id cluster_id, const Worker *worker) {
    return ctx->now - worker->booted_at < BOOT_IS_NEWS_MS &&
           db_exists(ctx,
                     "select from finished_jobs j where cluster_id = $1 and $3 = any(nodes)"
                     " and state in ('NODE_FAIL', 'REQUEUED') and started_at < $4::timestamptz - interval '1 s'"
                     " and ended_at > $4::timestamptz - interval '2 s' and (state = 'NODE_FAIL' or ended_at > $4)"
                     " and not exists (select from incidents where node_id = $2"
                     "  and coalesce(resolved_at, 'infinity') > $4)"
                     " and not exists (select from nodes n join node_readings r on r.node_id = n.id"
                     "  where n.cluster_id = $1 and n.is_controller and n.released_at is null"
                     "   and (r.booted_at > j.started_at or r.read_at < $4))",
                     PARAMS(DB_INT(cluster_id), DB_INT(worker->id), worker->name, DB_TIME(worker->booted_at)));
}

bool symptom_notice(Context *ctx, Id cluster_id, const Worker *worker) {
    const Symptom *symptom = symptom_of(ctx, worker);
    Symptom boot = {FAULT_BOOT, "It booted while jobs were running on it", .began_at = worker->booted_at};
    if (!symptom && has_booted_under_jobs(ctx, cluster_id, worker))
        symptom = &boot;
    // A worker that is still joining belongs to its operation, which tests it.
    if (symptom &&
        db_exists(ctx,
                  "select from nodes where id = $1 and joined_at is not null"
                  " and not exists (select from incidents where node_id = $1 and resolved_at is null)",
                  PARAMS(DB_INT(worker->id))) &&
        repair_open(ctx, worker->id, symptom))
        watch_ask_refresh(ctx, cluster_id);
    return !failed(ctx);
}
