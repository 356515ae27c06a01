// Jobs as the collector stored them: the queue, and the history of finished runs.
#pragma once

#include "model/kit/listing.h"
#include "slurm/duration.h"
#include "slurm/pending.h"

enum {
    JOB_RUNS_SHOWN = 100,
    JOBS_AT_RISK_SHOWN = 10,
    JOBS_AT_RISK_ALL = 0,
};

// NULL matches everything.
typedef struct {
    bool history;
    const char *state; // in any case
    const char *user;
    const char *partition;
    const char *node;
    const char *array; // the number of the array whose tasks are wanted
    bool fold_arrays;  // each array is one job, its first task in the list's order, with `folded` set
} JobFilter;

typedef struct {
    JobList jobs;
    int64_t total;
    JobCountList counts; // of the same moment; the search narrows them too
} JobPage;

// Searches id, name, user and comment. Sorts by "id", "name", "user", "partition", "state", "gpus" or "time" (submitted
// in the queue, ended in the history). Otherwise the queue has running jobs first, and the history the newest.
JobPage job_page(Context *ctx, Id cluster_id, const JobFilter *filter, const Listing *listing);

// The states that have jobs. Every filter narrows them but the state.
JobCountList job_counts(Context *ctx, Id cluster_id, const JobFilter *filter);

// The newest job of this id: as the controller knows it, or else its last run. Fails with ERROR_NOT_FOUND.
const Job *job_find(Context *ctx, Id cluster_id, const char *id);

// The same for the job that had this run, though another may have got its id since.
const Job *job_find_by_run(Context *ctx, Id cluster_id, const char *id, Time submitted_at);

// The job's earlier runs, oldest first: the last JOB_RUNS_SHOWN of them.
JobList job_earlier_runs(Context *ctx, Id cluster_id, const Job *job);

// The running jobs that ending or restarting these nodes would end, oldest first: `limit` of `total`. No nodes means
// all of them. Slurm ends a heterogeneous job as a whole, so its parts on other nodes are among them.
JobList job_list_at_risk(Context *ctx, Id cluster_id, TextList nodes, int64_t limit, int64_t *total);

// The nodes that do not answer Drover, or Slurm. Slurm goes on counting their jobs as running for some minutes.
TextList job_cluster_silent_nodes(Context *ctx, Id cluster_id);

// Those of the nodes that the job holds now, or that any of the tasks hold which it stands for.
TextList job_nodes_among(Context *ctx, Id cluster_id, const Job *job, TextList nodes);

// What a preview states of its jobs: each number once, in order. An array counts as one job, or its tasks would outdate
// every preview.
TextList job_numbers(Arena *arena, JobList jobs);
