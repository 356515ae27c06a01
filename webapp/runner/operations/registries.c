// Brings a project's changed registries to a cluster's nodes. Drover queues it by itself, and it restarts nothing.
#include "runner/provision/registries.h"

static const Step STEPS[] = {
    {"registries", "Write the credentials and certificates", registries_update},
};

const Kind KIND_REGISTRIES = {
    .name = "registries",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "Running jobs are not affected. Mend the cause; Drover tries again every 15 minutes.",
};
