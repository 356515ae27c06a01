#include "runner/chores.h"

extern const Chore CHORE_ALERTS;
extern const Chore CHORE_OUTBOX;
extern const Chore CHORE_BILLING;
extern const Chore CHORE_WATCH_CONTROLLERS;
extern const Chore CHORE_WATCH_ACCOUNTING;
extern const Chore CHORE_COLLECT_LOGS;
extern const Chore CHORE_SWEEP_LOGS;
extern const Chore CHORE_COLLECT_NODES;
extern const Chore CHORE_START_PROVIDERS;
extern const Chore CHORE_REVIVE;
extern const Chore CHORE_SWEEP;
extern const Chore CHORE_ADDRESSES;
extern const Chore CHORE_MEMBERS;
extern const Chore CHORE_NOTE_KIT;
extern const Chore CHORE_UPDATE_KITS;
extern const Chore CHORE_PEERS;
extern const Chore CHORE_SAMPLE;
extern const Chore CHORE_EXPIRE_SAMPLES;
extern const Chore CHORE_CONSOLE_KEY;
extern const Chore CHORE_TASKS;
extern const Chore CHORE_SWEEP_TASKS;
extern const Chore CHORE_CHECK_VOLUMES;

// clang-format off
const Chore *const CHORES[] = {
    &CHORE_ALERTS,
    &CHORE_OUTBOX,
    &CHORE_BILLING,
    &CHORE_WATCH_CONTROLLERS,
    &CHORE_WATCH_ACCOUNTING,
    &CHORE_COLLECT_LOGS,
    &CHORE_SWEEP_LOGS,
    &CHORE_COLLECT_NODES,
    &CHORE_START_PROVIDERS,
    &CHORE_REVIVE,
    &CHORE_SWEEP,
    &CHORE_ADDRESSES,
    &CHORE_MEMBERS,
    &CHORE_NOTE_KIT,
    &CHORE_UPDATE_KITS,
    &CHORE_PEERS,
    &CHORE_SAMPLE,
    &CHORE_EXPIRE_SAMPLES,
    &CHORE_CONSOLE_KEY,
    &CHORE_TASKS,
    &CHORE_SWEEP_TASKS,
    &CHORE_CHECK_VOLUMES,
};
// clang-format on

const size_t CHORE_COUNT = COUNT_OF(CHORES);
