// One answer of templates/node/probes/slurm.sh. Lines that cannot be read are left out.
#pragma once

#include "base/buffer.h"
#include "slurm/pending.h"
#include "slurm/reservation.h"

typedef struct {
    const char *settings; // for `slurm_setting`
    const char *reason;
    const char *reason_by;
    Time reason_at;
} ReportedNode;

typedef struct {
    // These four come whole, and only when they have changed.
    bool has_nodes;
    bool has_partitions;
    bool has_reservations;
    bool has_limits;
    LIST_OF(ReportedNode) nodes;
    ReservationList reservations;
    Policy policy;

    JobList jobs; // new and changed ones, in the order of their ids as bytes
    TextList gone;
    Time complete_until; // accounting has nothing more to add before this
    bool behind;         // accounting has later days to read
    bool more;           // another piece follows
    size_t weight;       // about the bytes that it takes to store, with hostlists spelt out
} SlurmReport;

// Fails with ERROR_TOO_LARGE where the answer holds more than any honest one.
SlurmReport slurm_report_parse(Context *ctx, Bytes answer);
