#include "web/nodes/fields.h"

#include "model/nodes/node_reading.h"
#include "model/nodes/worker_action.h"
#include "model/nodes/worker_slice.h"
#include "model/repair/incident.h"
#include "model/repair/repair_mode.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/nodes/heads.h"
#include "web/repair/fields.h"

static const Field NODE_QUERY_FIELDS[] = {
    {"state", IN(NodeFilter, state), .about = "Such as `Idle`."},
    {"health", IN(NodeFilter, health), .about = "Such as `XID Error`."},
    {0},
};
const Shape NODE_QUERY = {INPUT(NULL, NodeFilter), .fields = NODE_QUERY_FIELDS};

const Shape DRAIN_INPUT = ONE_TEXT("reason", .flags = FIELD_REQUIRED, .most = DRAIN_REASON_LIMIT);

const Shape REBOOT_INPUT = ONE_TEXT("when", .choices = "wait|now", .usual = "wait");

static const Field AUTO_DRAIN_INPUT_FIELDS[] = {
    {"enabled", IN(AutoDrain, enabled), .flags = FIELD_REQUIRED},
    {0},
};
const Shape AUTO_DRAIN_INPUT = {INPUT(NULL, AutoDrain), .fields = AUTO_DRAIN_INPUT_FIELDS};

static const Field GPU_METRICS_ANSWER_FIELDS[] = {
    {"utilisation", IN(Gpu, utilisation), .flags = FIELD_NULL_IF_NEGATIVE},
    {"memory_used_mib", IN(Gpu, memory_used_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"memory_total_mib", IN(Gpu, memory_total_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"temperature", IN(Gpu, temperature), .flags = FIELD_NULL_IF_NEGATIVE},
    {"power_watts", IN(Gpu, power_watts), .flags = FIELD_NULL_IF_NEGATIVE},
    {0},
};
static const Shape GPU_METRICS_ANSWER = {
    ANSWER("GpuMetrics", Gpu),
    .about = "Null is no data. For a whole node, the mean utilisation, the highest temperature, and sums.",
    .fields = GPU_METRICS_ANSWER_FIELDS};

static const Field NODE_FAULT_ANSWER_FIELDS[] = {
    {"check", IN(NodeFault, check), .about = "Such as `ecc`, `pcie-replays`, `port`, `mount`, `disk`, `clock`."},
    {"what", IN(NodeFault, what)},
    {"evidence", IN(NodeFault, evidence), .flags = FIELD_NULLABLE},
    {"bus", IN(NodeFault, bus), .flags = FIELD_NULLABLE, .about = "Where it is one GPU's."},
    {"hardware", IN(NodeFault, is_hardware), .about = "Only such a fault is repaired."},
    {"since", AS(FIELD_TIME, NodeFault, since)},
    {0},
};
static const Shape NODE_FAULT_ANSWER = {ANSWER("NodeFault", NodeFault), .fields = NODE_FAULT_ANSWER_FIELDS};

static const Field OWN_CHECKS_ANSWER_FIELDS[] = {
    {"ran_at", AS(FIELD_TIME, OwnChecks, ran_at), .about = "Null until they have finished once since the boot."},
    {"drain", IN(OwnChecks, drain), .about = "False once the worker has heard that repairs are off."},
    {"before_jobs", IN(OwnChecks, precede_jobs), .about = "False while its slurm.conf is older than the checks."},
    {"failed", IN(OwnChecks, failed), .about = "The checks that could not run."},
    {0},
};
static const Shape OWN_CHECKS_ANSWER = {ANSWER("OwnChecks", OwnChecks), .fields = OWN_CHECKS_ANSWER_FIELDS};

static void complete_node_in_brief(Request *request, const void *item, json_t *answer) {
    const Worker *worker = item;
    const SlurmNode *slurm = worker->slurm;
    JSON_SET(answer, "{so}", "reservations", json_texts(slurm ? slurm->reservations : (TextList){0}));
    JSON_SET(answer, "{ss so ss sb}", "state", worker_state_label(worker), "flags",
             json_texts(slurm ? slurm->state.flags : (TextList){0}), "health", health_label(worker->health),
             "simulated_gpus", request->cluster->simulated);
    if (slurm)
        JSON_SET(answer, "{ss? si si}", "reason", slurm->reason, "gpus_allocated", slurm->gpus_used, "mig_slices",
                 slurm->mig_slices);
    OpenIncidentList open = incidents_open(request->ctx, request->cluster->id, worker->id);
    if (open.count)
        JSON_SET(answer, "{so}", "incident", json_of(request, &OPEN_INCIDENT_ANSWER, open.items));
    if (worker->own_checks.exist)
        JSON_SET(answer, "{so}", "own_checks", json_of(request, &OWN_CHECKS_ANSWER, &worker->own_checks));
    if (worker->fresh)
        JSON_SET(answer, "{sI}", "clock_offset_ms", (json_int_t)worker->clock_offset_ms);
}

static const Field NODE_IN_BRIEF_ANSWER_FIELDS[] = {
    {"name", IN(Worker, name)},
    {"state", COMPUTED(FIELD_TEXT), .about = "Such as `Idle`, `Allocated`, `Mixed`, `DOWN`, `UNKNOWN`."},
    {"flags", COMPUTED(FIELD_TEXTS), .about = "Such as `DRAIN`, `NOT_RESPONDING`, `RESERVED`."},
    {"reservations", COMPUTED(FIELD_TEXTS), .about = "Those that hold it now."},
    {"reason", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"health", COMPUTED(FIELD_TEXT),
     .choices = "Healthy|XID Error|Missing GPU|GPU Error|Node Fault|Rebooting|Unavailable|No data"},
    {"problem", IN(Worker, problem), .flags = FIELD_NULLABLE},
    {"incident", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &OPEN_INCIDENT_ANSWER,
     .about = "The one that is open."},
    {"faults", AS(FIELD_OBJECTS, Worker, node_faults), .shape = &NODE_FAULT_ANSWER,
     .about = "What the worker's own checks have found, beyond the faults of its `devices`."},
    {"own_checks", COMPUTED(FIELD_OBJECT), .flags = FIELD_NULLABLE, .shape = &OWN_CHECKS_ANSWER,
     .about = "Null where the worker has not reported any."},
    {"gpus", IN(Worker, gpus_planned)},
    {"gpus_allocated", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE, .about = "A MIG slice counts as one."},
    {"mig_slices", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE, .about = "How many Slurm schedules there."},
    {"simulated_gpus", COMPUTED(FIELD_FLAG)},
    {"gpu_source", IN(Worker, gpu_source), .flags = FIELD_NULLABLE, .choices = "dcgm-exporter|nvidia-smi"},
    {"gpu_metrics", AS(FIELD_OBJECT, Worker, overall), .shape = &GPU_METRICS_ANSWER},
    {"cpu_percent", IN(Worker, cpu_percent), .flags = FIELD_NULL_IF_NEGATIVE},
    {"memory_used_mib", IN(Worker, memory.used_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"memory_total_mib", IN(Worker, memory.total_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"disk_used_mib", IN(Worker, disk.used_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"disk_total_mib", IN(Worker, disk.total_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"clock_offset_ms", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE},
    {"booted_at", AS(FIELD_TIME, Worker, booted_at)},
    {"read_at", AS(FIELD_TIME, Worker, read_at)},
    {0},
};
const Shape NODE_IN_BRIEF_ANSWER = {ANSWER("Node", Worker), .complete = complete_node_in_brief,
                                    .fields = NODE_IN_BRIEF_ANSWER_FIELDS};

static const Field BESIDE_NODES_ANSWER_FIELDS[] = {
    {"auto_drain", COMPUTED(FIELD_FLAG), .about = "Whether `auto_repair` is `on` or `ask`."},
    {"auto_repair", COMPUTED(FIELD_TEXT), .choices = REPAIR_MODES},
    {"controller", COMPUTED(FIELD_OBJECT), .shape = &HEAD_ANSWER},
    {"login", COMPUTED(FIELD_OBJECT), .shape = &HEAD_ANSWER},
    {"snapshot", COMPUTED(FIELD_OBJECT), .shape = &SNAPSHOT_ANSWER},
    {0},
};
const Shape BESIDE_NODES_ANSWER = {.fields = BESIDE_NODES_ANSWER_FIELDS};

static const Field NODE_JOB_ANSWER_FIELDS[] = {
    {"id", IN(Placement, job_id)},
    {"name", IN(Placement, job_name)},
    {"user", IN(Placement, user)},
    {"gpu_indices", AS(FIELD_INTS, Placement, gpus), .about = "The GPUs that it has, whole or in part."},
    {0},
};
static const Shape NODE_JOB_ANSWER = {ANSWER("NodeJob", Placement), .fields = NODE_JOB_ANSWER_FIELDS};

static void complete_device(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "health", health_label(((const WorkerGpu *)item)->health));
}

static const Field DEVICE_ANSWER_FIELDS[] = {
    {"index", IN(WorkerGpu, gpu.index)},
    {"present", IN(WorkerGpu, present)},
    {"bus", IN(WorkerGpu, gpu.bus), .flags = FIELD_NULLABLE},
    {"uuid", IN(WorkerGpu, gpu.uuid), .flags = FIELD_NULLABLE},
    {"model", IN(WorkerGpu, gpu.model), .flags = FIELD_NULLABLE},
    {"fault", IN(WorkerGpu, gpu.fault), .flags = FIELD_NULLABLE},
    {"health", COMPUTED(FIELD_TEXT), .choices = "Healthy|XID Error|Missing GPU|GPU Error|No data"},
    {"problem", IN(WorkerGpu, problem), .flags = FIELD_NULLABLE},
    {"metrics", AS(FIELD_OBJECT, WorkerGpu, gpu), .shape = &GPU_METRICS_ANSWER},
    {0},
};
static const Shape DEVICE_ANSWER = {ANSWER(NULL, WorkerGpu), .complete = complete_device,
                                    .fields = DEVICE_ANSWER_FIELDS};

static const Field SLICE_ANSWER_FIELDS[] = {
    {"node", IN(WorkerSlice, node)},
    {"gpu", IN(WorkerSlice, gpu), .about = "The `index` of the GPU that it is part of."},
    {"profile", IN(WorkerSlice, slice.profile), .about = "Its type in Slurm, such as `1g.10gb`."},
    {"gpu_instance", IN(WorkerSlice, slice.instance)},
    {"compute_instance", IN(WorkerSlice, slice.compute)},
    {"uuid", IN(WorkerSlice, slice.uuid), .flags = FIELD_NULLABLE},
    {"slurm_index", IN(WorkerSlice, slice.slurm_index), .flags = FIELD_NULL_IF_NEGATIVE,
     .about = "Null where Slurm has not been given this slice."},
    {"engine_activity", IN(WorkerSlice, slice.activity), .flags = FIELD_NULL_IF_NEGATIVE,
     .about = "In percent. Null without dcgm-exporter."},
    {"memory_used_mib", IN(WorkerSlice, slice.memory_used_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {"memory_total_mib", IN(WorkerSlice, slice.memory_total_mib), .flags = FIELD_NULL_IF_NEGATIVE},
    {0},
};
const Shape SLICE_ANSWER = {ANSWER("MigSlice", WorkerSlice), .fields = SLICE_ANSWER_FIELDS};

static const Field HELD_SLICE_ANSWER_FIELDS[] = {
    {.type = FIELD_PART, .shape = &SLICE_ANSWER},
    {"jobs", AS(FIELD_OBJECTS, WorkerSlice, holders), .shape = &NODE_JOB_ANSWER},
    {0},
};
static const Shape HELD_SLICE_ANSWER = {ANSWER(NULL, WorkerSlice), .fields = HELD_SLICE_ANSWER_FIELDS};

static const Field XID_ANSWER_FIELDS[] = {
    {"at", AS(FIELD_TIME, XidEvent, at)},
    {"xid", IN(XidEvent, number)},
    {"gpu", IN(XidEvent, gpu), .flags = FIELD_NULL_IF_NEGATIVE},
    {"bus", IN(XidEvent, bus)},
    {"severity", IN(XidEvent, severity), .choices = "application|warning|hardware"},
    {"meaning", IN(XidEvent, meaning), .flags = FIELD_NULLABLE},
    {"text", IN(XidEvent, text)},
    {0},
};
static const Shape XID_ANSWER = {ANSWER(NULL, XidEvent), .fields = XID_ANSWER_FIELDS};

static void complete_node(Request *request, const void *item, json_t *answer) {
    const Worker *worker = item;
    PlacementList jobs = slurm_node_placements(request->ctx, request->cluster->id, worker->name);
    XidEventList xids = worker_xids(request->ctx, worker, XIDS_KEPT);
    WorkerSliceList slices = gpu_slices_of_node(request->ctx, request->cluster->id, worker->name);
    JSON_SET(answer, "{so}", "slices", JSON_OF_LIST(request, &HELD_SLICE_ANSWER, slices));
    JSON_SET(answer, "{so so so}", "jobs", JSON_OF_LIST(request, &NODE_JOB_ANSWER, jobs), "xids",
             JSON_OF_LIST(request, &XID_ANSWER, xids), "snapshot", snapshot_json(request, SOURCE_CONTROLLER));
}

static const Field NODE_ANSWER_FIELDS[] = {
    {.type = FIELD_PART, .shape = &NODE_IN_BRIEF_ANSWER},
    {"devices", AS(FIELD_OBJECTS, Worker, gpus), .shape = &DEVICE_ANSWER},
    {"slices", COMPUTED(FIELD_OBJECTS), .shape = &HELD_SLICE_ANSWER},
    {"jobs", COMPUTED(FIELD_OBJECTS), .shape = &NODE_JOB_ANSWER},
    {"xids", COMPUTED(FIELD_OBJECTS), .shape = &XID_ANSWER},
    {"snapshot", COMPUTED(FIELD_OBJECT), .shape = &SNAPSHOT_ANSWER},
    {0},
};
const Shape NODE_ANSWER = {ANSWER("NodeInFull", Worker), .complete = complete_node, .fields = NODE_ANSWER_FIELDS};

static const Field REBOOT_ANSWER_FIELDS[] = {
    {"jobs", .type = FIELD_OBJECTS, .shape = &NODE_JOB_ANSWER, .about = "The jobs that run there."},
    {0},
};
const Shape REBOOT_ANSWER = {ANSWER(NULL, PlacementList), .fields = REBOOT_ANSWER_FIELDS};
