#include "slurm/job_state.h"

typedef struct {
    const char *name;
    JobPhase phase;
    const char *meaning;
} JobState;

// clang-format off
static const JobState STATES[] = {
    {"PENDING", JOB_WAITS, "It waits for its turn"},
    {"REQUEUED", JOB_WAITS, "Put back in the queue"},
    {"EXPEDITING", JOB_WAITS, "It was requeued ahead of all other jobs, and its nodes are kept for it"},
    {"REQUEUE_FED", JOB_WAITS, "Put back in the queue by another cluster of its federation"},
    {"REQUEUE_HOLD", JOB_WAITS, "It was requeued, and is held until it is released"},
    {"SPECIAL_EXIT", JOB_WAITS, "It was requeued as a special exit, and is held until it is released"},
    {"RESV_DEL_HOLD", JOB_WAITS, "Its reservation was deleted. It is held until it gets another, or none, and is released"},
    {"RUNNING", JOB_IS_UNDER_WAY, "It runs"},
    {"CONFIGURING", JOB_IS_UNDER_WAY, "It has its nodes, and waits for them to be ready"},
    {"SUSPENDED", JOB_IS_UNDER_WAY, "It is paused, by an admin or for another job, and keeps its GPUs and memory"},
    {"STOPPED", JOB_IS_UNDER_WAY, "A stop signal has paused it. It keeps its nodes, and its time limit runs on"},
    {"SIGNALING", JOB_IS_UNDER_WAY, "It is being sent a signal"},
    {"RESIZING", JOB_IS_UNDER_WAY, "Its number of nodes is changing"},
    {"COMPLETING", JOB_IS_UNDER_WAY, "Its run is over, and its nodes are being cleaned up"},
    {"STAGE_OUT", JOB_IS_UNDER_WAY, "Its run is over, and its files are being copied out of a burst buffer"},
    {"COMPLETED", JOB_HAS_ENDED, "Finished with exit code 0"},
    {"FAILED", JOB_HAS_ENDED, "Failed"},
    {"CANCELLED", JOB_HAS_ENDED, "Cancelled"},
    {"TIMEOUT", JOB_HAS_ENDED, "Reached its time limit"},
    {"OUT_OF_MEMORY", JOB_HAS_ENDED, "Used more memory than it had asked for"},
    {"NODE_FAIL", JOB_HAS_ENDED, "One of its nodes failed"},
    {"BOOT_FAIL", JOB_HAS_ENDED, "One of its nodes did not boot"},
    {"PREEMPTED", JOB_HAS_ENDED, "Gave way to a job of higher priority"},
    {"DEADLINE", JOB_HAS_ENDED, "Could not finish before its deadline"},
    {"REVOKED", JOB_HAS_ENDED, "Another cluster of its federation has taken it"},
};
// clang-format on

static JobState state_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(STATES); i++)
        if (text_equal(name, STATES[i].name))
            return STATES[i];
    return (JobState){.phase = JOB_IS_UNDER_WAY};
}

JobPhase job_state_phase(const char *state) {
    return state_named(state).phase;
}

const char *job_state_meaning(const char *state) {
    return state_named(state).meaning;
}
