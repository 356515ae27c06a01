// Attaches and detaches a login node's addresses. It restarts nothing.
#include "runner/provision/login_addresses.h"

static const Step STEPS[] = {
    {"addresses", "Bring the addresses to the login node", login_addresses_apply},
};

const Kind KIND_ADDRESSES = {
    .name = "addresses",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "The Network & Security tab shows which addresses answer. Mend the cause, then retry.",
};
