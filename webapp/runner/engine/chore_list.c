#include "model/billing/credit.h"
#include "model/billing/ledger.h"
#include "model/installation/retention.h"
#include "model/installation/setup.h"
#include "model/monitoring/sampling.h"
#include "providers/providers.h"
#include "remote/ssh_key_file.h"
#include "runner/engine/chores.h"

extern const Chore CHORE_ALERTS;
extern const Chore CHORE_OUTBOX;
extern const Chore CHORE_BILLING;
extern const Chore CHORE_WATCH_CONTROLLERS;
extern const Chore CHORE_WATCH_ACCOUNTING;
extern const Chore CHORE_COLLECT_LOGS;
extern const Chore CHORE_COLLECT_MAIL;
extern const Chore CHORE_SWEEP_LOGS;
extern const Chore CHORE_COLLECT_NODES;
extern const Chore CHORE_START_PROVIDERS;
extern const Chore CHORE_REVIVE;
extern const Chore CHORE_SWEEP;
extern const Chore CHORE_RETENTION;
extern const Chore CHORE_ADDRESSES;
extern const Chore CHORE_MEMBERS;
extern const Chore CHORE_LOCKOUTS;
extern const Chore CHORE_NOTE_KIT;
extern const Chore CHORE_UPDATE_KITS;
extern const Chore CHORE_PEERS;
extern const Chore CHORE_REPAIR;
extern const Chore CHORE_SAMPLE;
extern const Chore CHORE_EXPIRE_SAMPLES;
extern const Chore CHORE_CONSOLE_KEY;
extern const Chore CHORE_TASKS;
extern const Chore CHORE_SWEEP_TASKS;
extern const Chore CHORE_CHECK_VOLUMES;
extern const Chore CHORE_SCHEDULE_CHECKS;
extern const Chore CHORE_EXPIRE_CHECKS;
extern const Chore CHORE_LATE_CLEANING;
extern const Chore CHORE_HOST_KEYS;
extern const Chore CHORE_COPY_STATES;
extern const Chore CHORE_OPERATOR_RANGES;

// clang-format off
const Chore *const CHORES[] = {
    &CHORE_ALERTS,
    &CHORE_OUTBOX,
    &CHORE_BILLING,
    &CHORE_WATCH_CONTROLLERS,
    &CHORE_WATCH_ACCOUNTING,
    &CHORE_COLLECT_LOGS,
    &CHORE_COLLECT_MAIL,
    &CHORE_SWEEP_LOGS,
    &CHORE_COLLECT_NODES,
    &CHORE_START_PROVIDERS,
    &CHORE_REVIVE,
    &CHORE_SWEEP,
    &CHORE_RETENTION,
    &CHORE_ADDRESSES,
    &CHORE_MEMBERS,
    &CHORE_LOCKOUTS,
    &CHORE_NOTE_KIT,
    &CHORE_UPDATE_KITS,
    &CHORE_PEERS,
    &CHORE_REPAIR,
    &CHORE_SAMPLE,
    &CHORE_EXPIRE_SAMPLES,
    &CHORE_CONSOLE_KEY,
    &CHORE_TASKS,
    &CHORE_SWEEP_TASKS,
    &CHORE_CHECK_VOLUMES,
    &CHORE_SCHEDULE_CHECKS,
    &CHORE_EXPIRE_CHECKS,
    &CHORE_LATE_CLEANING,
    &CHORE_HOST_KEYS,
    &CHORE_COPY_STATES,
    &CHORE_OPERATOR_RANGES,
};
// clang-format on

const size_t CHORE_COUNT = COUNT_OF(CHORES);

static bool start_providers(Context *ctx) {
    return providers_revive(ctx, true);
}

static bool revive_providers(Context *ctx) {
    return providers_revive(ctx, false);
}

const Chore CHORE_START_PROVIDERS = {"drover-start", start_providers, CHORE_ONCE};
const Chore CHORE_REVIVE = {"drover-revive", revive_providers, 5 * SECOND_MS};
const Chore CHORE_SWEEP = {"drover-sweep", setup_sweep_expired, 15 * MINUTE_MS};
const Chore CHORE_RETENTION = {"drover-retain", retention_sweep, HOUR_MS};

static bool bill(Context *ctx) {
    return ledger_settle_all(ctx) && credit_note_low_projects(ctx);
}

const Chore CHORE_BILLING = {"drover-billing", bill, MINUTE_MS};

// More often than the finest tier's 15 s, so that none of its rows is skipped.
const Chore CHORE_SAMPLE = {"drover-sample", samples_take, 10 * SECOND_MS};
const Chore CHORE_EXPIRE_SAMPLES = {"drover-sweep", samples_expire, 15 * MINUTE_MS};

static bool provide_key(Context *ctx) {
    return ssh_console_key(ctx) != NULL;
}

const Chore CHORE_CONSOLE_KEY = {"drover-key", provide_key, CHORE_ONCE};
