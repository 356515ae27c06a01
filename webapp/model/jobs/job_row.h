// How the queue and the history are read, for the files of this folder.
#pragma once

#include "db/db.h"
#include "slurm/job.h"

#define FROM_QUEUE "live_jobs where cluster_id = $1 and ended_at is null"
#define FROM_HISTORY "finished_jobs where cluster_id = $1"
#define AS_IN_QUEUE                                                                                                       \
    "*, null::timestamptz as expected_at, null::text as dependency, null::text as reservation,"                           \
    " null::text[] as required_nodes, null::text as features, false as no_requeue, false as is_preempted, 0 as restarts," \
    " null::timestamptz as resized_at, false as is_exclusive"
#define IS_TASK "strpos(id, '_') > 0" // as the indexes spell them
#define IS_NO_TASK "strpos(id, '_') = 0"

// From all the columns of the queue, or from the history's AS_IN_QUEUE.
Job job_from(Row row);
JobList jobs_from(Rows rows);
