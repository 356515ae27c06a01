// What a worker's own health checks have found.
#pragma once

#include "base/context.h"
#include "base/text.h"

// What a fault does to the jobs that are running.
typedef enum {
    HARM_NONE,     // at worst they are slower
    HARM_MAY_KILL, // one that fails soon after has died of it
    HARM_KILLS,    // one that has the GPU cannot go on
} FaultHarm;

typedef struct {
    const char *check;
    const char *what;     // a whole sentence, without its full stop
    const char *evidence; // may be NULL
    const char *bus;      // of the GPU; NULL where it is not one GPU's
    bool is_hardware;     // so a reboot or another machine may mend it, unlike a full disk or a hung mount
    FaultHarm harm;
    Time since;
    bool yields_to_resume; // it rests on the past, like a port that once had a cable, and Resume makes the node forget
} NodeFault;

typedef LIST_OF(NodeFault) NodeFaultList;

// How the checks stand on the node itself, in this boot.
typedef struct {
    bool exist;        // not on a node whose kit is older, and not before it has had their settings
    bool drain;        // false once it has heard that repairs are off
    bool precede_jobs; // false while its slurm.conf is older than the checks
    Time ran_at;       // 0 until each has had its say
    TextList failed;   // the checks that could not run
} OwnChecks;

// The first for which the node would drain itself again after a Resume, or NULL.
const NodeFault *node_faults_lasting(NodeFaultList faults);

// To and from the stored JSON, which is NULL where the checks do not exist.
const char *own_checks_print(Arena *arena, const OwnChecks *checks, NodeFaultList faults);
OwnChecks own_checks_read(Arena *arena, const char *printed, NodeFaultList *faults);
