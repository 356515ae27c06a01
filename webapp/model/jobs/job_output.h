// Reading the end of a job's output or errors. A short task does it with the rights of the job's owner, on the node
// that ran the job's script. Who may is as in job_action.h.
#pragma once

#include "base/terminal.h"
#include "model/jobs/job_action.h"
#include "slurm/job_files.h"

#define JOB_OUTPUT_SCRIPT "tasks/job-output.sh"

enum {
    JOB_OUTPUT_RAW_LIMIT = 64 * 1024,
    JOB_OUTPUT_ANSWER_LIMIT = (1024 + 8) * 1024, // of what the script prints
};

typedef struct {
    const char *path;
    const char *holds; // "output", "errors" or "both"
    // The rest is known once the task has succeeded.
    int64_t size;
    Time modified_at;
    TerminalText shown;
    TextList notes; // why it may not be just what this run wrote; some are known beforehand
} JobOutput;

// The run whose files there are: the job's own, or while it waits after a requeue, the last that started. Fails with
// ERROR_CONFLICT where there is none.
const Job *job_output_run(Context *ctx, const Cluster *cluster, const Job *job);

// `run` is from `job_output_run`.
const Task *job_output_read(Context *ctx, const Project *project, const Cluster *cluster, const Job *run,
                            JobStream stream);

// For the runner: what the script's answer comes to. The raw end of the file is its output.
TaskEnd job_output_digest(Context *ctx, Bytes answer);

// NULL for a task that reads no job's file.
const JobOutput *job_output_of(Arena *arena, const Task *task);
