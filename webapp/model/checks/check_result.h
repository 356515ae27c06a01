// What active checks have found: storing it, what a failure leads to, and the history.
#pragma once

#include "model/access/project.h"
#include "model/checks/check_judge.h"
#include "model/clusters/cluster.h"
#include "model/kit/listing.h"
#include "model/nodes/node.h"

#define CHECK_VERDICTS "passed|warning|failed|not_run"

enum {
    CHECK_RESULTS_KEPT = 100, // for each test of a worker
};

typedef struct {
    Id id;
    const char *node;
    bool is_former; // that machine has since been replaced or removed
    Id operation_id;
    const char *occasion;
    int level;
    const char *test;
    const char *verdict;
    double bandwidth; // these three are negative for none
    double floor;
    double median;
    const char *unit; // NULL for DCGM
    TextList partners;
    const char *detail;
    const char *evidence;
    const char *consequence; // of a failure, as a sentence; may be NULL
    bool simulated;
    Time at;
} CheckResult;

typedef LIST_OF(CheckResult) CheckResultList;

// Empty members fit all.
typedef struct {
    const char *node;
    const char *verdict;
    bool latest; // for each test of each present worker: the failure that stands, or else the newest that was tried
} CheckFilter;

// Newest first. Only the listing's offset and limit count. What the tools printed is for those who may see output.
CheckResultList check_result_list(Context *ctx, Id cluster_id, Role reader, const CheckFilter *filter,
                                  const Listing *listing, int64_t *total);

// Which check it is.
typedef struct {
    const Cluster *cluster;
    Id operation_id;
    const char *occasion;
    int64_t level;
} CheckRun;

// The trials with their yardsticks, ready to be judged.
Findings check_findings(Context *ctx, const Cluster *cluster, TrialList trials);

// Stores the verdicts of the workers' own tests, or of those in pairs, unless this operation has done so. It notes
// which failures call for a drain: none in the mode "off", none after a repair, and none where half the workers fail.
bool check_record(Context *ctx, const CheckRun *run, const Findings *findings, NodeList workers, bool of_pairs);

// What the operation's results still ask of Slurm.
typedef struct {
    TextList drains; // lines of a worker and its reason
    TextList passed; // that a check has drained, and that have no failure left
} CheckOrders;

CheckOrders check_orders(Context *ctx, Id operation_id);
bool check_orders_carried_out(Context *ctx, Id operation_id, TextList drained);

// Drops what is older than `history_days`, or past CHECK_RESULTS_KEPT. A present worker's standing failure stays.
bool check_results_expire(Context *ctx);
