#include "web/repair/fields.h"

#include "model/repair/incident_approval.h"
#include "model/repair/repair_mode.h"
#include "web/kit/kit.h"

enum {
    FILTER_LIMIT = 100
};

const Shape REPAIR_MODE_INPUT =
    ONE_TEXT("mode", .flags = FIELD_REQUIRED, .choices = REPAIR_MODES,
             .about = "`on` repairs. `ask` drains the worker and waits for an admin. `off` only shows the fault.");

static const Field INCIDENT_QUERY_FIELDS[] = {
    {"state", IN(IncidentFilter, state), .choices = "open|waiting|" INCIDENT_STATES,
     .about = "`open` is all but `resolved`, and `waiting` all that an admin can approve."},
    {"kind", IN(IncidentFilter, kind), .choices = INCIDENT_KINDS},
    {"node", IN(IncidentFilter, node), .most = FILTER_LIMIT},
    {"job", IN(IncidentFilter, job), .most = FILTER_LIMIT,
     .about = "The id of a job that was hit, or the number of an array or a heterogeneous job."},
    {0},
};
const Shape INCIDENT_QUERY = {INPUT(NULL, IncidentFilter), .fields = INCIDENT_QUERY_FIELDS};

static const Field HIT_JOB_ANSWER_FIELDS[] = {
    {"id", IN(HitJob, id)},
    {"name", IN(HitJob, name)},
    {"user", IN(HitJob, user)},
    {"gpus", IN(HitJob, gpus), .about = "On all its nodes."},
    {"fate", IN(HitJob, fate), .choices = INCIDENT_FATES,
     .about =
         "`requeued` has not started again yet. `held` waits for a person to release it. `ended` was not requeued."},
    {"note", IN(HitJob, note), .flags = FIELD_NULLABLE, .about = "Why it was not requeued, or is held."},
    {"run", AS(FIELD_TIME, HitJob, submitted_at),
     .about = "As the `run` of a call about a job, it means this job even if its id was given out again."},
    {"started_at", AS(FIELD_TIME, HitJob, started_at)},
    {"stopped_at", AS(FIELD_TIME, HitJob, stopped_at)},
    {"restarted_at", AS(FIELD_TIME, HitJob, restarted_at)},
    {0},
};
static const Shape HIT_JOB_ANSWER = {ANSWER("HitJob", HitJob), .fields = HIT_JOB_ANSWER_FIELDS};

static const Field INCIDENT_IN_BRIEF_ANSWER_FIELDS[] = {
    {"id", IN(Incident, id)},
    {"node", IN(Incident, node)},
    {"kind", IN(Incident, kind), .choices = INCIDENT_KINDS},
    {"cause", IN(Incident, cause)},
    {"state", IN(Incident, state), .choices = INCIDENT_STATES},
    {"outcome", IN(Incident, outcome), .flags = FIELD_NULLABLE, .choices = INCIDENT_OUTCOMES},
    {"note", IN(Incident, note), .flags = FIELD_NULLABLE, .about = "What it waits for, or why Drover gave up."},
    {"jobs", AS(FIELD_OBJECTS, Incident, jobs), .shape = &HIT_JOB_ANSWER, .about = "Those that it hit."},
    {"lost_gpu_hours", IN(Incident, lost_gpu_hours),
     .about = "So far. Work since a job's last checkpoint is left out."},
    {"simulated_gpus", IN(Incident, simulated)},
    {"began_at", AS(FIELD_TIME, Incident, began_at), .about = "The fault, as nearly as is known."},
    {"opened_at", AS(FIELD_TIME, Incident, opened_at)},
    {"drained_at", AS(FIELD_TIME, Incident, drained_at)},
    {"approved_at", AS(FIELD_TIME, Incident, approved_at)},
    {"resolved_at", AS(FIELD_TIME, Incident, resolved_at)},
    {0},
};
const Shape INCIDENT_IN_BRIEF_ANSWER = {ANSWER("IncidentInBrief", Incident), .fields = INCIDENT_IN_BRIEF_ANSWER_FIELDS};

static const Field STEP_ANSWER_FIELDS[] = {
    {"at", AS(FIELD_TIME, IncidentStep, at)},
    {"text", IN(IncidentStep, text)},
    {"operation", IN(IncidentStep, operation_id), .flags = FIELD_NULL_IF_ZERO},
    {0},
};
static const Shape STEP_ANSWER = {ANSWER(NULL, IncidentStep), .fields = STEP_ANSWER_FIELDS};

Role incident_reader(const Request *request) {
    return request->project ? request->project->role : ROLE_ADMIN;
}

static void complete_incident(Request *request, const void *item, json_t *answer) {
    const Incident *incident = item;
    IncidentStepList steps = incident_steps(request->ctx, incident->id);
    JSON_SET(answer, "{ss? so}", "evidence", incident_evidence(incident, incident_reader(request)), "steps",
             JSON_OF_LIST(request, &STEP_ANSWER, steps));
}

static const Field INCIDENT_ANSWER_FIELDS[] = {
    {.type = FIELD_PART, .shape = &INCIDENT_IN_BRIEF_ANSWER},
    {"project", IN(Incident, project)},
    {"cluster", IN(Incident, cluster)},
    {"evidence", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "In the node's own words. Null unless the caller is an admin."},
    {"steps", COMPUTED(FIELD_OBJECTS), .shape = &STEP_ANSWER, .about = "Oldest first."},
    {0},
};
const Shape INCIDENT_ANSWER = {ANSWER("Incident", Incident), .complete = complete_incident,
                               .fields = INCIDENT_ANSWER_FIELDS};

static const Field OPEN_INCIDENT_ANSWER_FIELDS[] = {
    {"id", IN(OpenIncident, id)},
    {"state", IN(OpenIncident, state), .choices = INCIDENT_STATES},
    {"cause", IN(OpenIncident, cause)},
    {0},
};
const Shape OPEN_INCIDENT_ANSWER = {ANSWER("OpenIncident", OpenIncident), .fields = OPEN_INCIDENT_ANSWER_FIELDS};

static const Field STOPPED_JOB_ANSWER_FIELDS[] = {
    {"id", IN(StoppedJob, id)},
    {"name", IN(StoppedJob, name)},
    {"user", IN(StoppedJob, user)},
    {"effect", IN(StoppedJob, effect), .choices = "requeued|ended|left",
     .about = "One that may not be requeued ends with a silent worker. Otherwise it is left running."},
    {0},
};
static const Shape STOPPED_JOB_ANSWER = {ANSWER(NULL, StoppedJob), .fields = STOPPED_JOB_ANSWER_FIELDS};

static const Field APPROVAL_ANSWER_FIELDS[] = {
    {"nodes", IN(Approval, nodes)},
    {"power_cut", IN(Approval, power_cut), .about = "The silent ones among them, whose power is cut."},
    {"left_out", IN(Approval, left_out), .about = "Those that a person has taken out of service."},
    {"jobs", AS(FIELD_OBJECTS, Approval, jobs), .shape = &STOPPED_JOB_ANSWER, .about = "Those that the fault has hit."},
    {0},
};
const Shape APPROVAL_ANSWER = {ANSWER("RepairApproval", Approval), .fields = APPROVAL_ANSWER_FIELDS};

static const Field LOST_TIME_ANSWER_FIELDS[] = {
    {"incidents", IN(LostTime, incidents)},
    {"open", IN(LostTime, open)},
    {"lost_gpu_hours", IN(LostTime, lost_gpu_hours)},
    {"gpu_hours", IN(LostTime, gpu_hours), .about = "What the cluster had to give."},
    {"lost_percent", IN(LostTime, percent), .flags = FIELD_NULL_IF_NEGATIVE},
    {0},
};
const Shape LOST_TIME_ANSWER = {ANSWER(NULL, LostTime), .fields = LOST_TIME_ANSWER_FIELDS};
