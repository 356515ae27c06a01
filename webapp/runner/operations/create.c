// Creating a cluster, and retrying that. A failed one keeps its machines, so a retry does only what is left.
#include "model/cluster_outcome.h"
#include "runner/kinds.h"
#include "runner/machines.h"
#include "runner/provision.h"

static const Step STEPS[] = {
    {"acquire", "Acquire machines", machines_acquire},
    {"prepare", "Set up names, firewall and munge", provision_prepare},
    {"login", "Open the login node", provision_login},
    {"controller", "Start accounting and the controller", provision_controller},
    {"join", "Join the workers", provision_join},
    {"test", "Run a test job on each new worker", provision_test},
    {"admit", "Open the workers to jobs", provision_admit},
};

const Kind KIND_CREATE = {
    .name = "create",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and mend the cause. Then retry: what is already done is kept.",
    .succeeded = cluster_mark_running,
    .stopped = cluster_mark_failed,
};
