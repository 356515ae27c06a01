#include "runner/chores.h"

extern const Chore CHORE_BILLING;
extern const Chore CHORE_START_PROVIDERS;
extern const Chore CHORE_SWEEP;
extern const Chore CHORE_CONSOLE_KEY;
extern const Chore CHORE_TASKS;
extern const Chore CHORE_SWEEP_TASKS;

// clang-format off
const Chore *const CHORES[] = {
    &CHORE_BILLING,
    &CHORE_START_PROVIDERS,
    &CHORE_SWEEP,
    &CHORE_CONSOLE_KEY,
    &CHORE_TASKS,
    &CHORE_SWEEP_TASKS,
};
// clang-format on

const size_t CHORE_COUNT = COUNT_OF(CHORES);
