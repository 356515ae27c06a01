// One run of a job, of a task of an array, or of a part of a heterogeneous job, as squeue and sacct report it.
//
// A job is named by `id`, never by `number` or `raw_id`: to Slurm either may mean a whole array or every part. A run is
// named by `id` and `submitted_at`, since a requeue renews that time and Slurm may give an id to a second job.
#pragma once

#include "base/context.h"
#include "slurm/values.h"

enum {
    JOB_ID_LIMIT = 200, // also for its state, user and partition
};

typedef struct {
    const char *node;
    IndexList gpus;
} HeldGpus;

typedef struct {
    const char *state;
    int64_t jobs; // an array counts by its tasks
} JobCount;

typedef LIST_OF(JobCount) JobCountList;

typedef struct {
    const char *id; // "812", "812_4", "812+1"; "812_[5-9]" for tasks that were cancelled before they started
    int64_t number; // the id's two parts
    int64_t part;
    int tasks;
    const char *task_list; // "5-9", for such a row alone; unlike the id it is never cut short
    int64_t raw_id;
    const char *name;
    const char *user;
    int64_t uid; // negative where it is unknown
    const char *account;
    const char *partition;
    const char *qos;
    const char *state;
    const char *reason;
    int exit_code;
    int exit_signal;
    int gpus;
    int cpus;
    int64_t memory_mib;
    int node_count;
    const char *node_list;
    TextList nodes;
    int64_t limit_minutes; // 0 where it is unknown; see duration.h
    Time submitted_at;
    Time started_at;
    Time ended_at;
    Time resized_at;  // when it last lost nodes, once accounting has told; only while the controller has the job
    Time expected_at; // what Slurm gives as its start; `pending_explain` tells whether that is an estimate
    const char *comment;
    const char *work_dir;
    const char *command;
    const char *output_pattern; // empty for a job that writes to a terminal; NULL where it is not known
    const char *error_pattern;  // NULL where errors go with the output
    const char *batch_host;     // the node that runs its script; NULL where it is not known
    const char *submitted_name; // these two only where it was seen to be renamed
    const char *name_at_start;
    int64_t run_seconds;       // by Slurm's clock; negative while that runs, and where it is not known
    int64_t suspended_seconds; // so far, while the clock runs
    bool no_requeue;
    bool is_exclusive; // it has asked for whole nodes
    bool is_preempted; // and in its grace time
    const char *dependency;
    const char *reservation; // this and the next two are known only while the controller has the job
    TextList required_nodes; // its --nodelist
    const char *features;    // its --constraint
    int restarts;            // how often it was requeued; only in a report of the controller
    LIST_OF(HeldGpus) held;
    JobCountList folded; // in a list with one row for an array: the tasks that this one stands for
} Job;

typedef LIST_OF(Job) JobList;

// From the fields that templates/node/probes/slurm.sh sends. False where they make no job. It leaves no failure.
bool job_parse(Context *ctx, TextList fields, Job *job);

bool job_is_task(const Job *job); // of an array
bool job_is_part(const Job *job); // of a heterogeneous job

// Whether it is a scrontab entry, going by the comment that kit/job_submit.lua gives one.
bool job_is_scheduled(const Job *job);

// In milliseconds, as Slurm counts it against the time limit: without the time for which it was suspended.
int64_t job_run_time(const Job *job, Time now);

// "Exited with code 3", "Reached its time limit of 30 minutes". NULL while it has not ended.
const char *job_exit_reason(Arena *arena, const Job *job);
