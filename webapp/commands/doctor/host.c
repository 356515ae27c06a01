#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <sys/timex.h>

#include "base/process.h"
#include "commands/doctor/doctor.h"

enum {
    MIB = 1024 * 1024,
    DISK_FAULT_MIB = 100,
    DISK_WARNING_MIB = 2048,
    CLOCK_GAP_MS = 5 * SECOND_MS,
};

void check_ssh(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    // -G only reads the options. This is the newest that the runner passes.
    Process trial = {.arguments = ARGUMENTS("ssh", "-F", "none", "-T", "-G", "-oKnownHostsCommand=/bin/true", "node")};
    Process version = {.arguments = ARGUMENTS("ssh", "-V"), .merge_errors = true};
    Process keygen = {.arguments = ARGUMENTS("/bin/sh", "-c", "command -v ssh-keygen")};
    if (process_run(ctx, &version) && process_run(ctx, &trial)) {
        process_run_all(ctx, &keygen, 1, 1, NULL);
        if (keygen.exit_code)
            fail(ctx, ERROR_EXTERNAL, "ssh-keygen is missing");
        else
            report_fine(doctor, "%.*s", (int)strcspn(version.output.data, " ,"), version.output.data);
    }
    report_failure(doctor, "Install OpenSSH 8.5 or later: sudo apt-get install openssh-client");
}

void check_clock(Doctor *doctor) {
    const char *fix = "sudo apt-get install systemd-timesyncd && sudo timedatectl set-ntp true";
    int64_t ahead = doctor->database_clock_ahead_ms;
    struct timex kernel = {0};
    if (llabs(ahead) > CLOCK_GAP_MS)
        report_fault(doctor, text_format(doctor->ctx->arena, "On both hosts: %s", fix),
                     "The database's clock is %s %s this host's", clock_duration(doctor->ctx->arena, llabs(ahead)),
                     ahead > 0 ? "ahead of" : "behind");
    else if (adjtimex(&kernel) < 0)
        report_skipped(doctor, "The kernel does not say whether it is synchronised");
    else if (kernel.status & STA_UNSYNC)
        report_warning(doctor, fix, "No time service keeps it right, and billing and machines' checks rely on it");
    else
        report_fine(doctor, "Synchronised");
}

static void check_space(Doctor *doctor, const char *folder, const struct statvfs *space) {
    unsigned long free_mib = space->f_bavail * space->f_frsize / MIB;
    const char *fix = text_format(doctor->ctx->arena, "Free or add space there; `df -h %s` names the disk", folder);
    if (space->f_files && !space->f_favail)
        report_fault(doctor, "Delete files there", "The disk of %s has no inode left", folder);
    else if (free_mib < DISK_WARNING_MIB)
        (free_mib < DISK_FAULT_MIB ? report_fault : report_warning)(doctor, fix, "Only %lu MiB are free for %s",
                                                                    free_mib, folder);
    else
        report_fine(doctor, "%lu GiB are free for %s", free_mib / 1024, folder);
}

void check_disk(Doctor *doctor) {
    static const char POSTGRES[] = "/var/lib/postgresql";
    struct statvfs home;
    struct statvfs postgres;
    if (statvfs(doctor->settings->home, &home) != 0) {
        fail_errno(doctor->ctx, "Cannot look at %s", doctor->settings->home);
        report_failure(doctor, doctor->settings->installed ? "sudo drover-setup" : "Name the home in DROVER_HOME");
        return;
    }
    check_space(doctor, doctor->settings->home, &home);
    if (doctor->settings->installed && statvfs(POSTGRES, &postgres) == 0 && postgres.f_fsid != home.f_fsid)
        check_space(doctor, POSTGRES, &postgres);
}
