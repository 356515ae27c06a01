// Brings a change of members or groups to every node. It restarts nothing.
#include "runner/provision/members.h"
#include "model/members/roster.h"
#include "runner/engine/chores.h"

// One step, so that a resumed operation cannot pair a newer number with older members.
static const Step STEPS[] = {
    {"members", "Set up members and groups", members_apply_change},
};

const Kind KIND_MEMBERS = {
    .name = "members",
    .steps = STEPS,
    .step_count = COUNT_OF(STEPS),
    .advice = "The change is not complete. Mend the cause, then retry.",
};

const Chore CHORE_MEMBERS = {"drover-members", roster_follow_up, 5 * SECOND_MS};
