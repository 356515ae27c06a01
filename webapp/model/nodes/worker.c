#include "model/nodes/worker.h"

#include <string.h>
#include <strings.h>

#include "db/db.h"

static const char *const HEALTH_LABELS[HEALTH_COUNT] = {"Rebooting", "XID Error",   "Missing GPU", "GPU Error",
                                                        "No data",   "Unavailable", "Healthy"};

#define WORKERS_OF_CLUSTER                                                                                             \
    "n.cluster_id = $1 and n.is_worker and n.released_at is null and ($2::text is null or n.name = $2)"

static const char SELECT_WORKERS[] =
    "select n.id, n.name, p.gpus as gpus_planned, r.*, x.number as xid, x.gpu as xid_gpu, x.bus as xid_bus,"
    "  exists (select from operations o join operation_steps s on s.operation_id = o.id"
    "   where o.cluster_id = c.id and o.state in ('running', 'waiting') and o.kind = 'reboot-node'"
    "    and o.parameters ->> 'node' = n.name and s.name = 'reboot' and s.state <> 'pending') as rebooting"
    " from nodes n join clusters c on c.id = n.cluster_id join plans p on p.id = c.plan_id"
    " left join node_readings r on r.node_id = n.id left join lateral ("
    "  select * from xids where node_id = n.id and boot = r.boot and severity = 'hardware' order by id limit 1) x on true"
    " where " WORKERS_OF_CLUSTER " order by length(n.name), n.name";

const char *health_label(Health health) {
    return HEALTH_LABELS[health];
}

const char *worker_state_label(const Worker *worker) {
    static const char *const STATES[] = {"IDLE", "ALLOCATED", "MIXED"};
    static const char *const LABELS[] = {"Idle", "Allocated", "Mixed"};
    if (!worker->slurm)
        return "UNKNOWN";
    int known = text_index(worker->slurm->state.base, STATES, COUNT_OF(STATES));
    return known < 0 ? worker->slurm->state.base : LABELS[known];
}

static int64_t figure(Row row, const char *column, bool fresh) {
    return fresh && !row_is_null(row, column) ? row_int(row, column) : GPU_NO_DATA;
}

static WorkerGpu gpu_from_row(Row row, bool fresh) {
    return (WorkerGpu){.present = row_bool(row, "present"),
                       .gpu = {
                           .index = (int)row_int(row, "index"),
                           .bus = row_text(row, "bus"),
                           .uuid = row_text(row, "uuid"),
                           .model = row_text(row, "model"),
                           .fault = row_text(row, "fault"),
                           .utilisation = (int)figure(row, "utilisation", fresh),
                           .memory_used_mib = (int)figure(row, "memory_used_mib", fresh),
                           .memory_total_mib = (int)figure(row, "memory_total_mib", fresh && row_bool(row, "present")),
                           .temperature = (int)figure(row, "temperature", fresh),
                           .power_watts = (int)figure(row, "power_watts", fresh),
                       }};
}

static int sum_known(int sum, int value) {
    return value < 0 ? sum : sum < 0 ? value : sum + value;
}

static Gpu overall_of(const Worker *worker) {
    Gpu all = {.utilisation = GPU_NO_DATA,
               .memory_used_mib = GPU_NO_DATA,
               .memory_total_mib = GPU_NO_DATA,
               .temperature = GPU_NO_DATA,
               .power_watts = GPU_NO_DATA};
    int measured = 0;
    for (size_t i = 0; i < worker->gpus.count; i++) {
        const Gpu *gpu = &worker->gpus.items[i].gpu;
        measured += gpu->utilisation >= 0;
        all.utilisation = sum_known(all.utilisation, gpu->utilisation);
        all.memory_used_mib = sum_known(all.memory_used_mib, gpu->memory_used_mib);
        all.memory_total_mib = sum_known(all.memory_total_mib, gpu->memory_total_mib);
        all.power_watts = sum_known(all.power_watts, gpu->power_watts);
        all.temperature = gpu->temperature > all.temperature ? gpu->temperature : all.temperature;
    }
    all.utilisation = measured ? (all.utilisation + measured / 2) / measured : GPU_NO_DATA;
    return all;
}

static Worker worker_from_row(Row row, Time now) {
    bool fresh = row_is_null(row, "fault") && now - row_time(row, "read_at") < READING_STALE_MS;
    return (Worker){
        .id = row_int(row, "id"),
        .name = row_text(row, "name"),
        .read_at = row_time(row, "read_at"),
        .fresh = fresh,
        .boot = row_text(row, "boot"),
        .booted_at = row_time(row, "booted_at"),
        .cpu_percent = (int)figure(row, "cpu_percent", fresh),
        .memory = {figure(row, "memory_used_mib", fresh), figure(row, "memory_total_mib", fresh)},
        .disk = {figure(row, "disk_used_mib", fresh), figure(row, "disk_total_mib", fresh)},
        .clock_offset_ms = row_int(row, "clock_offset_ms"),
        .gpu_source = row_text(row, "gpu_source"),
        .gpus_planned = (int)row_int(row, "gpus_planned"),
    };
}

// What a worker's health is judged by, beside its figures.
typedef struct {
    bool rebooting;
    const char *read_fault; // why the last reading failed
    const char *tool_fault; // why the GPUs could not be read
    Time tool_fault_since;
    int xid; // this boot's first hardware XID, or 0
    int xid_gpu;
    const char *xid_bus;
} HealthEvidence;

enum {
    TOOL_PATIENCE_MS = 10 * SECOND_MS // after a first failure, so it takes at least two in a row
};

static const char *gpu_name(Arena *arena, int index, const char *bus) {
    if (index < 0)
        return text_format(arena, "The GPU at %s", bus);
    return bus ? text_format(arena, "GPU %d (%s)", index, bus) : text_format(arena, "GPU %d", index);
}

static Health note_fault(Worker *worker, Health health, int gpu, const char *fault) {
    worker->gpu_fault = fault;
    worker->faulty_gpu = gpu;
    worker->gpu_fault_is_certain = true;
    return health;
}

// After a boot the remaining GPUs are numbered without a gap, so the last index is absent whichever GPU was lost. An
// absent row names the lost GPU only if its PCI address has not turned up under another index.
static bool is_truly_gone(const Worker *worker, const WorkerGpu *absent) {
    FOR_EACH (gpu, worker->gpus)
        if (gpu->present && text_equal(gpu->gpu.bus, absent->gpu.bus))
            return false;
    return !absent->present;
}

static Health judge_count(Arena *arena, Worker *worker) {
    int found = 0;
    const Gpu *gone = NULL;
    for (size_t i = 0; i < worker->gpus.count; i++) {
        found += worker->gpus.items[i].present;
        if (!gone && is_truly_gone(worker, &worker->gpus.items[i]))
            gone = &worker->gpus.items[i].gpu;
    }
    if (found >= worker->gpus_planned)
        return HEALTH_HEALTHY;
    return note_fault(worker, HEALTH_MISSING_GPU, gone ? gone->index : -1,
                      text_format(arena, "%s is missing, %d of %d found",
                                  gone ? gpu_name(arena, gone->index, gone->bus) : "A GPU", found,
                                  worker->gpus_planned));
}

static Health judge_gpus(Arena *arena, Worker *worker, const HealthEvidence *evidence) {
    if (evidence->xid)
        return note_fault(worker, HEALTH_XID_ERROR, evidence->xid_gpu,
                          text_format(arena, "%s has XID %d, %s", gpu_name(arena, evidence->xid_gpu, evidence->xid_bus),
                                      evidence->xid,
                                      text_or(xid_meaning(evidence->xid), "which counts as a hardware fault here")));
    if (!worker->gpu_source)
        return HEALTH_HEALTHY;
    if (evidence->tool_fault) {
        note_fault(worker, HEALTH_GPU_ERROR, -1, evidence->tool_fault);
        worker->gpu_fault_is_certain = worker->read_at - evidence->tool_fault_since >= TOOL_PATIENCE_MS;
        return HEALTH_GPU_ERROR;
    }
    for (size_t i = 0; i < worker->gpus.count; i++) {
        const Gpu *gpu = &worker->gpus.items[i].gpu;
        if (gpu->fault)
            return note_fault(worker, HEALTH_GPU_ERROR, gpu->index,
                              text_format(arena, "%s %s", gpu_name(arena, gpu->index, gpu->bus), gpu->fault));
    }
    return judge_count(arena, worker);
}

// Sets the worker's health, problem and GPU fault.
static void judge(Arena *arena, Worker *worker, const HealthEvidence *evidence) {
    worker->health = judge_gpus(arena, worker, evidence);
    worker->problem = worker->gpu_fault;
    if (evidence->rebooting) {
        worker->health = HEALTH_REBOOTING;
    } else if (!worker->gpu_fault && !worker->fresh) {
        worker->health = HEALTH_NO_DATA;
        worker->problem =
            text_or(evidence->read_fault, worker->read_at ? "Its last reading is too old" : "It has not been read yet");
    } else if (!worker->gpu_fault && !worker->slurm) {
        worker->health = HEALTH_NO_DATA;
        worker->problem = "The controller has not reported it";
    } else if (!worker->gpu_fault && !worker->slurm->state.schedulable) {
        worker->health = HEALTH_UNAVAILABLE;
        worker->problem = "Slurm starts no jobs on it";
    }
}

static HealthEvidence evidence_from_row(Row row) {
    return (HealthEvidence){
        .rebooting = row_bool(row, "rebooting"),
        .read_fault = row_text(row, "fault"),
        .tool_fault = row_text(row, "gpu_fault"),
        .tool_fault_since = row_time(row, "gpu_fault_since"),
        .xid = (int)row_int(row, "xid"),
        .xid_gpu = (int)figure(row, "xid_gpu", true),
        .xid_bus = row_text(row, "xid_bus"),
    };
}

static WorkerList read_workers(Context *ctx, Id cluster_id, const char *name) {
    DbParams params = PARAMS(DB_INT(cluster_id), name);
    Rows rows = db_query(ctx, SELECT_WORKERS, params);
    Rows gpus = db_query(ctx,
                         "select g.* from nodes n join gpus g on g.node_id = n.id where " WORKERS_OF_CLUSTER
                         " order by length(n.name), n.name, g.index",
                         params);
    SlurmNodeList known = slurm_nodes_of(ctx, cluster_id, name);
    WorkerList workers = {0};
    for (size_t i = 0, next_gpu = 0; i < rows.count; i++) {
        Worker *worker = LIST_PUSH(ctx->arena, &workers);
        *worker = worker_from_row(rows_at(rows, i), ctx->now);
        for (; next_gpu < gpus.count && row_int(rows_at(gpus, next_gpu), "node_id") == worker->id; next_gpu++)
            *LIST_PUSH(ctx->arena, &worker->gpus) = gpu_from_row(rows_at(gpus, next_gpu), worker->fresh);
        for (size_t k = 0; k < known.count; k++)
            if (text_equal(known.items[k].name, worker->name))
                worker->slurm = &known.items[k];
        worker->overall = overall_of(worker);
        HealthEvidence evidence = evidence_from_row(rows_at(rows, i));
        judge(ctx->arena, worker, &evidence);
    }
    return workers;
}

WorkerList worker_list(Context *ctx, Id cluster_id) {
    return read_workers(ctx, cluster_id, NULL);
}

const Worker *worker_find(Context *ctx, Id cluster_id, const char *name) {
    WorkerList workers = read_workers(ctx, cluster_id, text_or(name, ""));
    if (!workers.count)
        fail(ctx, ERROR_NOT_FOUND, "This cluster has no such worker");
    return failed(ctx) ? NULL : workers.items;
}

XidEventList worker_xids(Context *ctx, const Worker *worker, int64_t limit) {
    Rows rows = db_query(ctx, "select * from xids where node_id = $1 order by at desc, id desc limit $2",
                         PARAMS(DB_INT(worker->id), DB_INT(limit)));
    XidEventList events = {0};
    FOR_EACH_ROW (row, rows) {
        int number = (int)row_int(row, "number");
        *LIST_PUSH(ctx->arena, &events) = (XidEvent){row_time(row, "at"),           number,
                                                     (int)figure(row, "gpu", true), row_text(row, "bus"),
                                                     row_text(row, "severity"),     xid_meaning(number),
                                                     row_text(row, "text")};
    }
    return events;
}

static bool is_label(const char *label, const char *wanted) {
    return text_is_empty(wanted) || strcasecmp(label, wanted) == 0;
}

bool worker_fits(const Worker *worker, const char *search, const char *state, const char *health) {
    const char *reason = worker->slurm ? text_or(worker->slurm->reason, "") : "";
    search = text_or(search, "");
    return is_label(worker_state_label(worker), state) && is_label(health_label(worker->health), health) &&
           (strcasestr(worker->name, search) || strcasestr(reason, search));
}
