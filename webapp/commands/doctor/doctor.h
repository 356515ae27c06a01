// `drover doctor`. Each check looks at one thing, changes nothing, and reports at least one finding.
#pragma once

#include "base/settings.h"
#include "model/installation/checkup.h"

typedef struct {
    Context *ctx;
    const Settings *settings;
    const char *subject; // of the check under way
    bool has_web;        // this host should run web workers
    bool has_runner;

    // What earlier checks found, so that one cause is not reported many times.
    bool database_answers;
    bool database_is_current;
    bool workers_answer;
    int64_t database_clock_ahead_ms;

    int faults;
    int warnings;
} Doctor;

#define FINDING(format_place) __attribute__((format(printf, format_place, (format_place) + 1)))

void report_fine(Doctor *doctor, const char *format, ...) FINDING(2);
void report_skipped(Doctor *doctor, const char *why);

// A fault keeps something from working, and makes the exit code 1. A warning may become one.
void report_fault(Doctor *doctor, const char *fix, const char *format, ...) FINDING(3);
void report_warning(Doctor *doctor, const char *fix, const char *format, ...) FINDING(3);

// Reports the context's failure as a fault, and clears it. True if there was one.
bool report_failure(Doctor *doctor, const char *fix);

// The last line, after `lead`. Gives the exit code.
int report_total(const Doctor *doctor, const char *lead);

// machine.c: the whole command, where it is asked about a server or a saved report.
int doctor_machine(Doctor *doctor, int argc, char **argv);

// How to start "web" or "runner" again, whichever way Drover is run here.
const char *fix_restart(Doctor *doctor, const char *role);

// files.c
void check_shipped_files(Doctor *doctor);
void check_file_modes(Doctor *doctor);

// database.c
void check_database(Doctor *doctor);
void check_secret_key(Doctor *doctor);
void check_sign_in(Doctor *doctor);

// services.c
void check_units(Doctor *doctor);
void check_runner(Doctor *doctor);
void check_web_workers(Doctor *doctor);
void check_local_nodes(Doctor *doctor);

// front_door.c
void check_front_door(Doctor *doctor);

// host.c
void check_ssh(Doctor *doctor);
void check_clock(Doctor *doctor);
void check_disk(Doctor *doctor);
