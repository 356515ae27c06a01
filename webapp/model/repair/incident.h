// Incidents as people read them. The repair writes them.
#pragma once

#include "model/access/project.h"
#include "model/jobs/job.h"

#define INCIDENT_KINDS "gpu|hardware|check|silence|boot"
#define INCIDENT_STATES "repairing|asking|halted|attention|watching|resolved"
#define INCIDENT_OUTCOMES "rebooted|replaced|recovered|removed"
#define INCIDENT_FATES "running|requeued|restarted|held|ended"

enum {
    LOST_TIME_DAYS = 30
};

// A run that an incident hit.
typedef struct {
    const char *id;
    const char *name;
    const char *user;
    int gpus;
    const char *fate; // one of INCIDENT_FATES
    const char *note; // may be NULL
    Time started_at;
    Time stopped_at;
    Time restarted_at;
    Time submitted_at; // tells the job from others of its id; 0 where Drover no longer has it
} HitJob;

typedef LIST_OF(HitJob) HitJobList;

// Its words are those of sql/124_incidents.sql.
typedef struct {
    Id id;
    const char *project;
    const char *cluster;
    bool cluster_is_deleted;
    bool simulated; // the cluster's GPUs are
    const char *node;
    bool node_is_gone; // another worker may have its name by now
    const char *kind;
    const char *cause;
    const char *evidence; // show it only through `incident_evidence`
    const char *state;
    const char *outcome; // NULL until it is resolved
    const char *note;    // may be NULL
    int gpus;
    double lost_gpu_hours;
    Time began_at;
    Time opened_at;
    Time drained_at;
    Time approved_at;
    Time resolved_at;
    HitJobList jobs;
} Incident;

typedef LIST_OF(Incident) IncidentList;

typedef struct {
    Time at;
    const char *text;
    Id operation_id; // may be 0
} IncidentStep;

typedef LIST_OF(IncidentStep) IncidentStepList;

// What is 0 or empty matches everything. The texts are also the names of their fields.
typedef struct {
    Id cluster_id;
    Id machine_id;
    const char *state; // or "open", or "waiting" for those that an admin can approve
    const char *kind;
    const char *node;
    const char *job; // any job that has had this id; the number of an array or a heterogeneous job finds its parts
} IncidentFilter;

// Newest first. Searches the node, the cause and the note.
IncidentList incident_list(Context *ctx, const IncidentFilter *filter, const Listing *listing, int64_t *total);

// Fails with ERROR_NOT_FOUND.
const Incident *incident_find(Context *ctx, Id cluster_id, Id id);

// Those that hit any run of this job, and not another job of its id. Newest first, and their `jobs` are this one alone.
IncidentList incidents_of_job(Context *ctx, Id cluster_id, const Job *job);

// Oldest first.
IncidentStepList incident_steps(Context *ctx, Id id);

// A node's logs may quote anybody's programs, so they are for those who may read scripts' output. Otherwise NULL.
const char *incident_evidence(const Incident *incident, Role reader);

// An open incident, for where there is room for little.
typedef struct {
    Id id;
    Id node_id;
    const char *node;
    const char *state;
    const char *cause;
    const char *note;
} OpenIncident;

typedef LIST_OF(OpenIncident) OpenIncidentList;

// In the order of the workers. `node_id` 0 is every worker.
OpenIncidentList incidents_open(Context *ctx, Id cluster_id, Id node_id);

// The ids of the jobs that a repair has held, and that nobody has released. They outlast their incidents.
TextList incidents_held_jobs(Context *ctx, Id cluster_id);

// Of the last LOST_TIME_DAYS.
typedef struct {
    int64_t incidents;
    int64_t open;
    double lost_gpu_hours;
    double gpu_hours; // that the cluster had to give
    double percent;   // negative where it had none
} LostTime;

LostTime incidents_lost_time(Context *ctx, Id cluster_id);

// Deletes those that were resolved before that time, unless they are a registered machine's record.
bool incidents_drop_old(Context *ctx, Time oldest);
