// Creating a cluster, and retrying that. A failed one keeps its machines, so a retry does only what is left.
#include "model/cluster_outcome.h"
#include "model/provisioning.h"
#include "runner/kinds.h"
#include "runner/lifecycle.h"
#include "runner/machines.h"
#include "runner/pool.h"
#include "runner/provision.h"

static const Step STEPS[] = {
    {"preflight", "Check the machines", pool_check},
    {"acquire", "Acquire machines", machines_acquire},
    {"install", "Install the image", pool_install},
    {"prepare", "Set up names, firewall and munge", provision_prepare},
    {"volumes", "Mount the volumes", pool_mount},
    {"login", "Open the login node", provision_login},
    {"controller", "Start accounting and the controller", provision_controller},
    {"lifecycle", "Run the lifecycle script, if there is one", lifecycle_run},
    {"join", "Join the workers", provision_join},
    {"test", "Run a test job on each new worker", provision_test},
    {"admit", "Open the workers to jobs", provision_admit},
};

// A local node comes with its image and its volumes.
static bool omits(Context *ctx, Id cluster_id, const Step *step) {
    return (step->perform == pool_check || step->perform == pool_install || step->perform == pool_mount) &&
           !provisioning_is_on_pool(ctx, cluster_id);
}

const Kind KIND_CREATE = {
    .name = "create",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Read the step's output and mend the cause. Then retry: what is already done is kept.",
    .omits = omits,
    .succeeded = cluster_mark_running,
    .stopped = cluster_mark_failed,
};
