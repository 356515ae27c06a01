// Getting jobs off workers before something is done to them.
#pragma once

#include "base/buffer.h"
#include "remote/step.h"

// What Slurm said of some workers. One is idle only if the controller has said so.
typedef struct {
    TextList busy;
    TextList idle;
    TextList barred;       // out of service for a reason that a test job does not lift
    TextList held;         // drained or set down by a person
    TextList held_reasons; // in the same order
} Vacancy;

// Drains the workers under `reason`, unless they are out of service already, and then looks for their jobs. With
// `evict` it requeues the jobs, or cancels those that cannot be, but none that started after the operation was asked
// for: nobody has agreed to that. With no reason it only looks.
bool vacate_look(Run *run, TextList workers, const char *reason, bool evict, Vacancy *vacancy);

// For a step to return: gives up the cluster's turn, to look again shortly.
bool vacate_wait(Run *run);

// Both in one, as a whole step.
bool vacate_workers(Run *run, TextList workers, const char *reason, bool evict);

// Likewise, but a job that is already ending is not waited for: on a broken GPU it may never finish.
bool vacate_running(Run *run, TextList workers, const char *reason);

// Resumes those that are drained under `reason`.
bool vacate_undo(Run *run, TextList workers, const char *reason);

// A whole step too: waits until no job hangs on an srun or salloc.
bool vacate_login(Run *run);

// Adds files for kit/evict.sh: how many seconds ago the leave to end jobs was given, and for which if it names them.
void vacate_add_leave(const Run *run, Buffer *files, const char *name);
