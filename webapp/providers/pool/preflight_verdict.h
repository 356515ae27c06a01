// What preflight's checks share: the facts, and the findings so far.
#pragma once

#include "model/catalog/image.h"
#include "providers/pool/preflight_facts.h"

enum {
    MEMORY_LEAST_PERCENT = 90 // firmware and the kernel keep some of what is installed
};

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

typedef struct {
    const Examination *exam;
    const Facts *facts;
    const MachineHardware *hardware;
    const char *check;
    FindingList findings;
} Verdict;

// The fault follows the machine's name.
void verdict_find(Verdict *verdict, bool is_error, const char *fix, const char *format, ...)
    __attribute__((format(printf, 4, 5)));

#define FIND_ERROR(verdict, ...) verdict_find(verdict, true, __VA_ARGS__)
#define FIND_WARNING(verdict, ...) verdict_find(verdict, false, __VA_ARGS__)

// What is in order. It is left out once the check under way has a finding.
void verdict_note(Verdict *verdict, const char *format, ...) __attribute__((format(printf, 2, 3)));

// On a machine that serves a cluster, Slurm's ports and the members' ids are in use by Drover itself, and are no fault.
bool verdict_serves_cluster(const Verdict *verdict);
