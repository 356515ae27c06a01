// What the tools of an active check printed: `dcgmi diag -j`, nccl-tests' all_reduce_perf and perftest's ib_write_bw.
// templates/node/kit/check-tests.sh frames each in lines that begin with "@ TEST". Nodes are untrusted.
#pragma once

#include "base/text.h"

typedef enum {
    TEST_DCGM,
    TEST_NCCL,
    TEST_NCCL_PAIR, // this one and the next take two workers
    TEST_RDMA,
    TEST_COUNT,
} CheckTest;

typedef enum {
    OUTCOME_ABSENT,  // the job did not get to its end
    OUTCOME_SKIPPED, // no tool, or nothing to test
    OUTCOME_ERROR,   // the tool gave no result, which says nothing about the hardware
    OUTCOME_SOUND,
    OUTCOME_WARNING, // DCGM's own, or its failure that is about the set-up
    OUTCOME_FAULT,
} CheckOutcome;

typedef struct {
    CheckOutcome outcome;
    double bandwidth;     // 0 for none. GB/s of NCCL's bus bandwidth, or Gb/s of the slowest RDMA adapter
    const char *detail;   // why it is not sound, or the slowest adapter; may be NULL. Both are raw
    const char *evidence; // may be NULL
} Measurement;

extern const char *const CHECK_TEST_NAMES[TEST_COUNT];

Measurement check_report_read(Arena *arena, const char *report, CheckTest test);
