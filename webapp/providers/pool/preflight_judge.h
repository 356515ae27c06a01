// What a machine's facts mean for its use (no I/O).
#pragma once

#include "model/catalog/plan.h"
#include "providers/pool/preflight_facts.h"

typedef struct {
    Arena *arena;
    const Machine *machine; // with the hardware that the facts gave
    const Plan *plan;       // NULL for a service machine
    Facts facts;
    Time answered_at; // on the console's clock
    const char *console_system_id;
    const char *console_boot_id;
    const char *twin; // see `machine_twin`
} Examination;

// Errors first.
FindingList preflight_judge(const Examination *examination);

// Why the script gave no facts, from what ssh or sudo printed.
Finding preflight_judge_silence(Arena *arena, const Machine *machine, Bytes output, bool timed_out);

// For a machine with an `offered_key`.
Finding preflight_judge_key(Context *ctx, const Machine *machine);
