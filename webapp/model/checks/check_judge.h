// What the measurements of an active check say about each worker, and which pairs are still to be measured. No I/O.
#pragma once

#include "gpu/check_report.h"

enum {
    SLOW_PERCENT = 80, // of the median of the cluster's workers
};

typedef enum {
    VERDICT_PASSED,
    VERDICT_WARNING, // something is amiss, but it cannot be laid to this worker's hardware
    VERDICT_FAILED,
    VERDICT_NOT_RUN,
    VERDICT_COUNT,
} Verdict;

// One job, on a worker or a pair.
typedef struct {
    const char *worker;
    const char *partner; // NULL for a worker alone
    Measurement of[TEST_COUNT];
    const char *excuse; // for what is absent
} Trial;

typedef LIST_OF(Trial) TrialList;

typedef struct {
    const char *worker;
    double bandwidth;
} Figure;

typedef LIST_OF(Figure) FigureList;

// What one test is held against.
typedef struct {
    double floor;       // the plan's; 0 for none
    bool floor_was_met; // by one of the cluster's workers, in an earlier check
    FigureList earlier; // each worker's newest

    // Worked out by `judge_prepare`.
    double median;    // 0 with fewer than two workers
    bool floor_holds; // false where most workers miss it, since then the floor is the likelier fault
} Yardstick;

typedef struct {
    TrialList trials;
    Yardstick yardsticks[TEST_COUNT];
} Findings;

typedef struct {
    Verdict verdict;
    bool was_tried;
    double bandwidth; // 0 for none; of a pair test, the best
    TextList partners;
    const char *detail; // NULL for a plain pass. Both may quote the node
    const char *evidence;
} Judgement;

// "GB/s" or "Gb/s".
const char *check_unit(CheckTest test);

// Before the two below.
void judge_prepare(Arena *arena, Findings *findings);

Judgement judge_worker(Arena *arena, const Findings *findings, const char *worker, CheckTest test);

// The next round, in which no worker is twice; only `worker` and `partner` are set. Each subject meets two partners.
// One that has had no sound pair goes on until its partners have shown themselves sound, or it has met four.
TrialList judge_next_pairs(Arena *arena, const Findings *findings, TextList subjects, TextList available);
