// After a restore: finds the machines that a cluster really has, whatever its record says, and surveys them.
#pragma once

#include "providers/providers.h"
#include "remote/survey.h"

typedef struct {
    Stock stock;
    bool has_ended; // its controller's machine has left it

    // Those that answered and are the cluster's. The two are NULL otherwise, and may be the same.
    const ScriptCall *controller;
    const ScriptCall *login;
    LIST_OF(const ScriptCall *) answers;

    FoundWorkerList arrivals; // workers whose record is missing or unfinished
    NodeList gone;            // recorded workers whose machines have left
} RollCall;

// First the controller and the login node, and then the workers. What does not answer, and a worker on an unknown
// machine, is an obstacle.
bool roll_call_heads(Run *run, Adoption *adoption, RollCall *roll);
bool roll_call_workers(Run *run, Adoption *adoption, RollCall *roll);
