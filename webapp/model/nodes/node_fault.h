// What a worker's own health checks have found.
#pragma once

#include "base/context.h"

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
} NodeFault;

typedef LIST_OF(NodeFault) NodeFaultList;
