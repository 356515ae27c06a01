// Every reason that Slurm 22.05 to 26.05 give for a job that waits.
#pragma once

#include "base/clock.h"
#include "base/text.h"

typedef enum {
    WAITING_UNKNOWN,
    WAITING_HELPS,   // all that is in its way ends by itself: other jobs, or a time that has not come
    WAITING_IN_VAIN, // somebody must change something
} Waiting;

typedef struct {
    const char *text; // it says whether waiting helps, where that is known
    Waiting waiting;
    Time expected_at; // Slurm's estimate of its start, where that is a real one
} Explanation;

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
