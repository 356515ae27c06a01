// Every reason that Slurm 22.05 and 24.11 give for a job that waits.
#pragma once

#include "slurm/pending.h"

typedef enum {
    REASON_PLAIN,
    REASON_TURN,    // other jobs are in its way
    REASON_PLANNED, // waiting is known to help only where Slurm has planned its start
    REASON_BEGIN,
    REASON_DEPENDENCY,
    REASON_PARTITION, // these three have a `setting`
    REASON_QOS,
    REASON_ASSOCIATION,
} ReasonKind;

typedef struct {
    const char *pattern;
    ReasonKind kind;
    Waiting waiting;  // as far as the reason alone tells
    const char *text; // NULL for a reason that is not known
    const char *setting;
} Reason;

// `reported` is NULL where Slurm gives none yet.
Reason pending_reason(const char *reported);
