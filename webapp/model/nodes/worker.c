#include "model/nodes/worker.h"

#include <string.h>
#include <strings.h>

#include "db/db.h"

enum {
    TOOL_PATIENCE_MS = 10 * SECOND_MS // after a first failure, so it takes at least two in a row
};

static const char *const HEALTH_LABELS[HEALTH_COUNT] = {"Rebooting",  "XID Error", "Missing GPU", "GPU Error",
                                                        "Node Fault", "No data",   "Unavailable", "Healthy"};

#define WORKERS_OF_CLUSTER                                                                                             \
    "n.cluster_id = $1 and n.is_worker and n.released_at is null and ($2::text is null or n.name = $2)"

static const char SELECT_WORKERS[] =
    "select n.id, n.name, p.gpus as gpus_planned, r.*,"
    "  exists (select from operations o join operation_steps s on s.operation_id = o.id"
    "   where o.cluster_id = c.id and o.state in ('running', 'waiting') and o.kind in ('reboot-node', 'repair')"
    "    and o.parameters ->> 'node' = n.name and s.name = 'reboot' and s.state <> 'pending') as rebooting"
    " from nodes n join clusters c on c.id = n.cluster_id join plans p on p.id = c.plan_id"
    " left join node_readings r on r.node_id = n.id"
    " where " WORKERS_OF_CLUSTER " order by length(n.name), n.name";

static const char SELECT_HARDWARE_XIDS[] =
    "select x.* from nodes n join node_readings r on r.node_id = n.id, lateral ("
    "  select distinct on (bus) node_id, number, gpu, bus from xids"
    "  where node_id = n.id and boot = r.boot and severity = 'hardware' order by bus, id) x"
    " where " WORKERS_OF_CLUSTER " order by x.gpu, x.bus";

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

static WorkerGpu gpu_from_row(Row row, bool fresh) {
    return (WorkerGpu){
        .present = row_bool(row, "present"),
        .gpu = {
            .index = (int)row_int(row, "index"),
            .bus = row_text(row, "bus"),
            .uuid = row_text(row, "uuid"),
            .model = row_text(row, "model"),
            .fault = row_text(row, "fault"),
            .utilisation = (int)node_reading_figure(row, "utilisation", fresh),
            .memory_used_mib = (int)node_reading_figure(row, "memory_used_mib", fresh),
            .memory_total_mib = (int)node_reading_figure(row, "memory_total_mib", fresh && row_bool(row, "present")),
            .temperature = (int)node_reading_figure(row, "temperature", fresh),
            .power_watts = (int)node_reading_figure(row, "power_watts", fresh),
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
        .is_starting = fresh && row_bool(row, "awaits_slurmd") && now - row_time(row, "booted_at") < START_GRACE_MS,
        .gpus_read_at = row_time(row, "gpus_read_at"),
        .boot = row_text(row, "boot"),
        .booted_at = row_time(row, "booted_at"),
        .cpu_percent = (int)node_reading_figure(row, "cpu_percent", fresh),
        .memory = {node_reading_figure(row, "memory_used_mib", fresh),
                   node_reading_figure(row, "memory_total_mib", fresh)},
        .disk = {node_reading_figure(row, "disk_used_mib", fresh), node_reading_figure(row, "disk_total_mib", fresh)},
        .clock_offset_ms = row_int(row, "clock_offset_ms"),
        .gpu_source = row_text(row, "gpu_source"),
        .gpus_planned = (int)row_int(row, "gpus_planned"),
    };
}

static const char *start_in_words(Row row) {
    const char *cause = row_text(row, row_is_null(row, "gpu_fault") ? "cuda_fault" : "gpu_fault");
    return cause ? text_format(row.arena, "It has booted, and waits for its GPUs. %s", cause)
                 : "It has booted, and has not joined Slurm yet";
}

// Sets the worker's health and problem, once its GPUs are judged.
static void judge(Worker *worker, Row row) {
    worker->health = HEALTH_HEALTHY;
    worker->problem = worker->gpu_fault;
    if (worker->is_starting && !worker->gpu_fault) {
        worker->health = HEALTH_REBOOTING;
        worker->problem = start_in_words(row);
    } else if (row_bool(row, "rebooting")) {
        worker->health = HEALTH_REBOOTING;
    } else if (worker->gpu_faults.count) {
        worker->health = worker->gpu_faults.items[0].health;
    } else if (!worker->fresh) {
        worker->health = HEALTH_NO_DATA;
        worker->problem = text_or(row_text(row, "fault"),
                                  worker->read_at ? "Its last reading is too old" : "It has not been read yet");
    } else if (worker->node_faults.count) {
        worker->health = HEALTH_NODE_FAULT;
        worker->problem = worker->node_faults.items[0].what;
    } else if (!worker->gpus_are_sound) {
        worker->health = HEALTH_NO_DATA;
        worker->problem = "nvidia-smi is slow to answer";
    } else if (!worker->slurm) {
        worker->health = HEALTH_NO_DATA;
        worker->problem = "The controller has not reported it";
    } else if (!worker->slurm->state.schedulable) {
        worker->health = HEALTH_UNAVAILABLE;
        worker->problem = node_state_is_in_maintenance(&worker->slurm->state)
                              ? "A maintenance reservation keeps other jobs off it"
                              : "Slurm starts no jobs on it";
    }
}

static void judge_gpus(Worker *worker, Row row, Rows xids) {
    GpuEvidence evidence = {.planned = worker->gpus_planned,
                            .is_in = worker->gpu_source && worker->gpus_read_at && !worker->is_starting,
                            .fresh = worker->fresh && worker->read_at - worker->gpus_read_at < READING_STALE_MS,
                            .cuda_fault = row_text(row, "cuda_fault"),
                            .tool_fault = row_text(row, "gpu_fault")};
    FOR_EACH_ROW (xid, xids)
        if (row_int(xid, "node_id") == worker->id)
            *LIST_PUSH(row.arena, &evidence.xids) = (HardwareXid){
                (int)row_int(xid, "number"), (int)row_int_or(xid, "gpu", GPU_NO_DATA), row_text(xid, "bus")};
    GpuFaultList faults = worker->gpu_faults = gpu_faults_judge(row.arena, worker->gpus, &evidence);
    worker->gpu_fault = gpu_faults_in_words(row.arena, faults);
    worker->gpus_are_sound = worker->gpu_source ? evidence.is_in && evidence.fresh && !faults.count : worker->fresh;
    bool has_lasted = worker->gpus_read_at - row_time(row, "gpu_fault_since") >= TOOL_PATIENCE_MS;
    worker->gpu_fault_is_certain = faults.count && (!faults.items[0].is_of_tool || has_lasted);
}

// The console reads some of the same, more often, and knows more of it. What has left the kernel's log it cannot read.
static bool is_told_better(const Worker *worker, const NodeFault *fault) {
    static const char *const LOGGED[] = {"xid", "switch-xid"};
    static const char *const QUERIED[] = {"gpu-reset", "gpu-count", "remap", "fabric"};
    if (text_index(fault->check, QUERIED, COUNT_OF(QUERIED)) >= 0)
        return worker->gpu_faults.count || (worker->gpus_are_sound && text_equal(worker->gpu_source, "nvidia-smi"));
    return worker->gpu_faults.count && text_index(fault->check, LOGGED, COUNT_OF(LOGGED)) >= 0;
}

static void mark_gpu(Worker *worker, const NodeFault *fault) {
    FOR_EACH (device, worker->gpus) {
        if (!fault->bus || device->problem || !text_equal(device->gpu.bus, fault->bus))
            continue;
        device->health = HEALTH_GPU_ERROR;
        device->problem = fault->what;
    }
}

// Once its GPUs are judged.
static void add_own_checks(Worker *worker, Row row, Time now) {
    NodeFaultList faults = {0};
    worker->own_checks = own_checks_read(row.arena, row_text(row, "own_checks"), &faults);
    worker->awaits_own_checks =
        worker->own_checks.exist && !worker->own_checks.ran_at && now - worker->booted_at < START_GRACE_MS;
    FOR_EACH (fault, faults)
        if (!is_told_better(worker, fault))
            *LIST_PUSH(row.arena, &worker->node_faults) = *fault;
    FOR_EACH (fault, worker->node_faults)
        mark_gpu(worker, fault);
}

static WorkerList read_workers(Context *ctx, Id cluster_id, const char *name) {
    DbParams params = PARAMS(DB_INT(cluster_id), name);
    Rows rows = db_query(ctx, SELECT_WORKERS, params);
    Rows gpus = db_query(ctx,
                         "select g.* from nodes n join gpus g on g.node_id = n.id where " WORKERS_OF_CLUSTER
                         " order by length(n.name), n.name, g.index",
                         params);
    Rows xids = db_query(ctx, SELECT_HARDWARE_XIDS, params);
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
        judge_gpus(worker, rows_at(rows, i), xids);
        add_own_checks(worker, rows_at(rows, i), ctx->now);
        judge(worker, rows_at(rows, i));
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
        *LIST_PUSH(ctx->arena, &events) = (XidEvent){row_time(row, "at"),
                                                     number,
                                                     (int)row_int_or(row, "gpu", GPU_NO_DATA),
                                                     row_text(row, "bus"),
                                                     row_text(row, "severity"),
                                                     xid_meaning(number),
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
