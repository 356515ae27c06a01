// What admins do to a job, and reading its output. Each is a short task; the caller checks the role.
#pragma once

#include "model/cluster.h"
#include "model/task.h"
#include "slurm/job.h"

typedef enum {
    JOB_HOLD,
    JOB_RELEASE,
    JOB_REQUEUE,
    JOB_TIME_LIMIT,
    JOB_CANCEL,
    JOB_CONTROL_COUNT,
} JobControl;

typedef struct {
    JobControl control;
    const char *time_limit; // for JOB_TIME_LIMIT, in Slurm's notation
    bool whole_array;       // every task of the job's array; for Cancel, Hold and Release
    bool end_now;           // accepts a time limit that a running job has already passed
} JobControlRequest;

// "hold", "release", "requeue", "time-limit", "cancel".
const char *job_control_name(JobControl control);

// The control that a path ends with. It is a bug to ask about another path.
JobControl job_control_of_path(const char *path);

// Why it cannot be done now, or NULL.
const char *job_control_obstacle(const Cluster *cluster, const Job *job, JobControl control);
const char *job_output_obstacle(const Cluster *cluster, const Job *job);

bool job_control_fits_array(const Job *job, JobControl control);

// `done` says in words what was asked for. Fails with ERROR_CONFLICT, or the fields "time_limit" and "whole_array".
const Task *job_control(Context *ctx, const Cluster *cluster, const Job *job, const JobControlRequest *request,
                        const char **done);

// The last 64 KiB of its output file, read with its owner's rights on the node that ran its script.
const Task *job_read_output(Context *ctx, const Cluster *cluster, const Job *job);
