// A reservation, as `scontrol show reservation` reports it.
#pragma once

#include "base/context.h"
#include "slurm/values.h"

// Drover's reservation that keeps other jobs off the workers that are being tested. The test job's QOS has this
// name too, and so has its partition, which is there only meanwhile.
#define WORKER_TEST_NAME "drover-test"

// The partition and the QOS of active checks. The names of their jobs and reservations begin with it.
#define CHECK_JOB_NAME "drover-check"

// For a reservation, a partition or a QOS.
bool slurm_name_is_drovers(const char *name);

typedef struct {
    const char *name;
    Time starts_at;
    Time ends_at;
    bool active;
    bool is_drovers;
    const char *node_list; // "worker-[1-2]"; NULL for one of licences alone
    TextList nodes;
    TextList flags; // MAINT, IGNORE_JOBS, SPEC_NODES and so on
    TextList users; // a name after a minus is shut out
    TextList groups;
    TextList accounts;
} Reservation;

typedef LIST_OF(Reservation) ReservationList;

// From its line, with times in seconds since 1970. False where that is no reservation. It leaves no failure.
bool reservation_parse(Context *ctx, const char *line, Reservation *reservation);
