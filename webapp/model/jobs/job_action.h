// Controlling a job. Each control is a short task.
//
// Admins may do so for every job. A researcher may for those of the member that is linked to them, and then acts with
// that member's rights in Slurm: they cannot raise a time limit, or release a job that an admin holds.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/operations/task.h"
#include "slurm/job.h"

typedef enum {
    JOB_HOLD,
    JOB_RELEASE,
    JOB_REQUEUE,
    JOB_TIME_LIMIT,
    JOB_CANCEL,
    JOB_ACTION_COUNT,
} JobAction;

typedef struct {
    JobAction action;
    const char *time_limit; // for JOB_TIME_LIMIT, in Slurm's notation
    bool whole_array;       // every task of the job's array; for Cancel, Hold and Release
    bool end_now;           // accepts a time limit that a running job has already passed
} JobActionRequest;

// "hold", "release", "requeue", "time-limit", "cancel".
const char *job_action_name(JobAction action);

// The control that a path ends with. It is a bug to ask about another path.
JobAction job_action_of_path(const char *path);

bool job_is_controllable(Context *ctx, const Project *project, const Cluster *cluster, const Job *job);

// The same, failing with ERROR_FORBIDDEN.
bool job_require_control(Context *ctx, const Project *project, const Cluster *cluster, const Job *job);

// `task_find`. A researcher finds only the tasks that act as their member.
const Task *job_task_find(Context *ctx, const Project *project, const Cluster *cluster, Id id);

// It is on its way back to the queue, while its nodes are cleared.
bool job_is_requeueing(const Job *job);

// Why Slurm would refuse it now, or NULL.
const char *job_action_obstacle(Arena *arena, const Project *project, const Cluster *cluster, const Job *job,
                                JobAction action);

bool job_action_fits_array(const Job *job, JobAction action);

// Slurm cancels or requeues a whole heterogeneous job with its first part.
bool job_action_takes_all_parts(const Job *job, JobAction action);

// `done` says in words what was asked for. Fails with ERROR_CONFLICT, or the fields "time_limit" and "whole_array".
const Task *job_action_submit(Context *ctx, const Project *project, const Cluster *cluster, const Job *job,
                              const JobActionRequest *request, const char **done);
