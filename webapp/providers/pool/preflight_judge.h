// What a machine's facts mean for its use (no I/O).
#pragma once

#include "model/catalog/image.h"
#include "providers/pool/preflight_facts.h"

typedef struct {
    Arena *arena;
    const Machine *machine; // with the hardware that the facts gave
    const Plan *plan;       // NULL for a service machine; one without a name is any plan that fits the machine
    const Image *image;     // NULL until it is known which it will get
    bool image_brings_more; // .deb files or a set-up script, which may install anything
    int64_t slurm_uid;      // that of its cluster; 0 without one
    Facts facts;
    Time answered_at; // on the console's clock
    const char *console_system_id;
    const char *console_boot_id;
    const char *twin;   // see `machine_twin`
    FindingList *notes; // may be NULL; gets what is in order, each as a `fault` that has no fix
} Examination;

// Errors first.
FindingList preflight_judge(const Examination *examination);

bool preflight_is_console_host(const Examination *exam);

// Why the script gave no facts, from what ssh or sudo printed.
Finding preflight_judge_silence(Arena *arena, const Machine *machine, Bytes output, bool timed_out);

// For a machine with an `offered_key`.
Finding preflight_judge_key(Context *ctx, const Machine *machine);
