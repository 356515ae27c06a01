#include <stdio.h>
#include <stdlib.h>

#include "commands/doctor/doctor.h"

enum {
    VERDICT_WIDTH = 8,
    SUBJECT_WIDTH = 15,
};

// Other programs' messages may have several lines.
static void print_finding(const Doctor *doctor, const char *verdict, const char *text, const char *fix) {
    Arena *arena = doctor->ctx->arena;
    printf("%-*s%-*s%s\n", VERDICT_WIDTH, verdict, SUBJECT_WIDTH, doctor->subject,
           text_join(arena, text_words(arena, text), " "));
    if (fix)
        printf("%*sFix: %s\n", VERDICT_WIDTH + SUBJECT_WIDTH, "", fix);
    fflush(stdout);
}

void report_fine(Doctor *doctor, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    print_finding(doctor, "ok", text_vformat(doctor->ctx->arena, format, arguments), NULL);
    va_end(arguments);
}

void report_skipped(Doctor *doctor, const char *why) {
    print_finding(doctor, "skipped", why, NULL);
}

void report_fault(Doctor *doctor, const char *fix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    doctor->faults++;
    print_finding(doctor, "FAULT", text_vformat(doctor->ctx->arena, format, arguments), fix);
    va_end(arguments);
}

void report_warning(Doctor *doctor, const char *fix, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    doctor->warnings++;
    print_finding(doctor, "warning", text_vformat(doctor->ctx->arena, format, arguments), fix);
    va_end(arguments);
}

bool report_failure(Doctor *doctor, const char *fix) {
    if (!failed(doctor->ctx))
        return false;
    report_fault(doctor, fix, "%s", error_take(doctor->ctx).message);
    return true;
}

int report_total(const Doctor *doctor, const char *lead) {
    Arena *arena = doctor->ctx->arena;
    printf("\n%s%s, %s.\n", lead, text_count(arena, doctor->faults, "fault"),
           text_count(arena, doctor->warnings, "warning"));
    return doctor->faults ? EXIT_FAILURE : EXIT_SUCCESS;
}

const char *fix_restart(Doctor *doctor, const char *role) {
    if (!doctor->settings->installed)
        return "Start the console again, with `make run` or `drover serve`, and read its output";
    return text_format(doctor->ctx->arena, "sudo systemctl restart drover-%s; its log: sudo journalctl -eu drover-%s",
                       role, role);
}
