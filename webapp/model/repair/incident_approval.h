// An admin lets repairs go on that wait for a person.
#pragma once

#include "model/clusters/cluster.h"
#include "model/repair/incident.h"

// In place of an incident's id: all that await approval or are halted. That leaves out a worker that a person has
// taken out of service, who may have their hands in it.
#define ALL_WAITING INT64_C(-1)

typedef struct {
    const char *id;
    const char *name;
    const char *user;
    const char *effect; // "requeued"; or where it may not be, "ended" or "left" running
} StoppedJob;

typedef struct {
    const char *obstacle; // why there is nothing to approve, or NULL
    TextList incidents;   // their ids
    TextList nodes;
    TextList left_out;  // of all that wait, the workers that a person has taken out of service
    TextList power_cut; // the silent ones among the nodes, whose power will be cut
    TextList no_power;  // the silent ones whose site has no command for that
    LIST_OF(StoppedJob) jobs;
} Approval;

bool incident_awaits_approval(const char *state);

// States the preview. An id that the cluster lacks fails with ERROR_NOT_FOUND.
Approval incident_preview_approval(Context *ctx, const Cluster *cluster, Id id);

// `approval` gets the preview that it went by, or the new one that stopped it.
bool incident_approve(Context *ctx, const Project *project, const Cluster *cluster, Id id, Approval *approval);
