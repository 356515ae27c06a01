// The files that a batch job writes. Slurm reports only their patterns, and the node fills those in at the job's start,
// with what was true then and by its own release's rules. So there can be several paths, of which one exists.
#pragma once

#include "slurm/job.h"

typedef enum {
    STREAM_OUTPUT,
    STREAM_ERRORS,
} JobStream;

enum {
    JOB_FILE_PATHS_MOST = 16
};

// What the patterns may have stood for, besides what the job says. The likeliest come first.
typedef struct {
    TextList hosts;        // of the machine that ran the script
    TextList former_names; // from the job's earlier runs
    bool is_slurm_22;      // which takes the name from the submission, and does not know %b
    bool is_slurm_25_11;   // or later, which drops every backslash and keeps an unknown symbol whole
} JobPast;

typedef struct {
    TextList paths;     // the likeliest first
    const char *search; // a shell pattern for the file under any job name; NULL unless it also has the job's id
    bool is_guess;      // Slurm no longer knows the pattern
} JobFile;

// Started by srun or salloc, so that Slurm writes no file for it.
bool job_is_interactive(Arena *arena, const Job *job);

bool job_has_error_file(Arena *arena, const Job *job);

// Where errors go with the output, both streams give that file.
JobFile job_file(Arena *arena, const Job *job, JobStream stream, const JobPast *past);
