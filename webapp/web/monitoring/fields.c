#include "web/monitoring/fields.h"

#include "model/monitoring/monitoring.h"
#include "model/monitoring/node_log.h"
#include "model/operations/task.h"
#include "web/jobs/output_fields.h"
#include "web/kit/kit.h"

static const Field MONITORING_QUERY_FIELDS[] = {
    {"node", IN(MonitoringRequest, node), .about = "Without it, the whole cluster."},
    {"range", IN(MonitoringRequest, range), .choices = "1h|6h|24h|7d|30d", .usual = "1h"},
    {"from", IN(MonitoringRequest, from), .about = "An RFC 3339 time, in place of `range`."},
    {"to", IN(MonitoringRequest, to), .about = "Without it, now."},
    {0},
};
const Shape MONITORING_QUERY = {INPUT(NULL, MonitoringRequest), .fields = MONITORING_QUERY_FIELDS};

static const Field LOG_QUERY_FIELDS[] = {
    {"node", IN(LogRequest, node), .about = "Without it, the provisioning output of all nodes."},
    {"log", IN(LogRequest, log), .choices = "slurmctld|slurmdbd|mariadb|slurmd|sshd|munge|provisioning"},
    {0},
};
const Shape LOG_QUERY = {INPUT(NULL, LogRequest), .fields = LOG_QUERY_FIELDS};

static const Field EVENT_ANSWER_FIELDS[] = {
    {"at", AS(FIELD_TIME, MonitoringEvent, at)},
    {"kind", IN(MonitoringEvent, kind), .choices = "xid|reboot|operation"},
    {"text", IN(MonitoringEvent, text)},
    {0},
};
static const Shape EVENT_ANSWER = {ANSWER(NULL, MonitoringEvent), .fields = EVENT_ANSWER_FIELDS};

static void complete_monitoring(Request *request, const void *item, json_t *answer) {
    const Monitoring *monitoring = item;
    json_t *all = json_object();
    for (Series series = 0; series < SERIES_COUNT; series++) {
        json_t *values = json_array();
        for (size_t i = 0; i < monitoring->count; i++)
            json_array_append_new(values, monitoring->values[series][i] < 0 ? json_null()
                                                                            : json_real(monitoring->values[series][i]));
        json_object_set_new(all, series_name(series), values);
    }
    JSON_SET(answer, "{sI sb so}", "step_seconds", (json_int_t)(monitoring->step_ms / SECOND_MS), "simulated_gpus",
             request->cluster->simulated, "series", all);
}

static const Field MONITORING_ANSWER_FIELDS[] = {
    {"from", AS(FIELD_TIME, Monitoring, from), .about = "Point N of each series starts N steps after it."},
    {"to", AS(FIELD_TIME, Monitoring, to)},
    {"step_seconds", COMPUTED(FIELD_NUMBER)},
    {"simulated_gpus", COMPUTED(FIELD_FLAG)},
    {"series", COMPUTED(FIELD_REALS), .flags = FIELD_MAP,
     .about =
         "`utilisation` and `memory` in per cent, `temperature` and `hottest` in Celsius, `power` in watts for each "
         "GPU, `jobs_running`, `jobs_pending`, `nodes_available`, `nodes_unavailable`, `gpus_allocated` and `gpus`. "
         "Null is no data."},
    {"events", AS(FIELD_OBJECTS, Monitoring, events), .shape = &EVENT_ANSWER},
    {0},
};
const Shape MONITORING_ANSWER = {ANSWER(NULL, Monitoring), .complete = complete_monitoring,
                                 .fields = MONITORING_ANSWER_FIELDS};

static const Field LOG_LINE_ANSWER_FIELDS[] = {
    {"at", AS(FIELD_TIME, LogLine, at)},
    {"node", IN(LogLine, node), .flags = FIELD_NULLABLE},
    {"text", IN(LogLine, text)},
    {0},
};
const Shape LOG_LINE_ANSWER = {ANSWER(NULL, LogLine), .fields = LOG_LINE_ANSWER_FIELDS};

static const Field BESIDE_LOG_ANSWER_FIELDS[] = {
    {"log", COMPUTED(FIELD_TEXT)},
    {"read_at", COMPUTED(FIELD_TIME)},
    {"fault", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE, .about = "Why the last attempt to read the node failed."},
    {0},
};
const Shape BESIDE_LOG_ANSWER = {.fields = BESIDE_LOG_ANSWER_FIELDS};

static void complete_task(Request *request, const void *item, json_t *answer) {
    const JobOutput *file = job_output_of(request->arena, item);
    if (file)
        JSON_SET(answer, "{so}", "file", json_of(request, &OUTPUT_FILE_ANSWER, file));
}

static const Field TASK_ANSWER_FIELDS[] = {
    {"id", IN(Task, id)},
    {"state", IN(Task, state), .choices = "queued|running|succeeded|failed"},
    {"node", IN(Task, request.node)},
    {"output", IN(Task, output), .flags = FIELD_NULLABLE},
    {"file", COMPUTED(FIELD_OBJECT), .flags = FIELD_OPTIONAL, .shape = &OUTPUT_FILE_ANSWER,
     .about = "Where it reads a job's output."},
    {"error", IN(Task, error), .flags = FIELD_NULLABLE},
    {"created_at", AS(FIELD_TIME, Task, created_at)},
    {"finished_at", AS(FIELD_TIME, Task, finished_at)},
    {0},
};
const Shape TASK_ANSWER = {ANSWER("Task", Task), .complete = complete_task, .fields = TASK_ANSWER_FIELDS};

static const Field TASK_STARTED_ANSWER_FIELDS[] = {
    {"task", COMPUTED(FIELD_NUMBER), .flags = FIELD_OPTIONAL, .about = "To poll. A dry run has none."},
    {0},
};
const Shape TASK_STARTED_ANSWER = {.fields = TASK_STARTED_ANSWER_FIELDS};
