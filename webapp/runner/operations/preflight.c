// Checking machines outside any cluster's work: at registration, after a change, and on request.
#include "providers/pool/preflight.h"
#include "runner/engine/kinds.h"

static bool check_machines(Run *run) {
    return preflight_run(run->ctx, machines_of_check(run->ctx, run->operation->id));
}

static const Step STEPS[] = {
    {"preflight", "Check the machines", check_machines},
};

const Kind KIND_PREFLIGHT = {
    .name = "preflight",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Check the machines again.",
};
