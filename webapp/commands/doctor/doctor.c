#include "commands/doctor/doctor.h"

#include <stdlib.h>

#include "base/files.h"
#include "base/installation.h"
#include "base/secure_url.h"
#include "commands/commands.h"
#include "commands/options.h"
#include "db/db.h"

// In this order, since a check may build on those above it.
static const struct {
    const char *subject;
    void (*run)(Doctor *doctor);
    enum {
        FOR_ALL,
        FOR_WEB,
        FOR_RUNNER
    } role;
} CHECKS[] = {
    {"Shipped files", check_shipped_files, FOR_ALL},
    {"File modes", check_file_modes, FOR_ALL},
    {"Disk", check_disk, FOR_ALL},
    {"SSH client", check_ssh, FOR_RUNNER},
    {"Database", check_database, FOR_ALL},
    {"Secret key", check_secret_key, FOR_ALL},
    {"Clock", check_clock, FOR_ALL},
    {"Services", check_units, FOR_ALL},
    {"Runner", check_runner, FOR_ALL},
    {"Web workers", check_web_workers, FOR_WEB},
    {"nginx", check_front_door, FOR_WEB},
    {"Sign-in", check_sign_in, FOR_ALL},
    {"Local nodes", check_local_nodes, FOR_RUNNER},
};

static const char *fix_unreadable_settings(Context *ctx) {
    if (!installation_is_used(ctx->arena) || file_exists(INSTALLED_SETTINGS))
        return "Mend that setting, or the file's mode; the manual's page on settings lists them all";
    return text_format(ctx->arena,
                       "sudo drover-setup; if the file is gone, first: sudo cp %s/conf/install/drover.conf /etc/drover",
                       text_or(installation_share(ctx->arena), "/usr/share/drover"));
}

// False where nothing else can be checked.
static bool check_settings(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    doctor->subject = "Settings";
    const Settings *settings = doctor->settings = ctx->settings = settings_load(ctx);
    if (!settings) {
        report_failure(doctor, fix_unreadable_settings(ctx));
        return false;
    }
    if (!settings->database) {
        report_fault(doctor,
                     settings->installed ? "Add the line: database = dbname=drover"
                                         : "Start Drover there with `make run`, or name its folder in DROVER_HOME",
                     "No database is set in %s", settings->file);
        return false;
    }
    if (secure_url_is_valid(settings->public_url))
        report_fine(doctor, "%s", settings->file);
    else
        report_warning(doctor, text_format(ctx->arena, "Set public_url to an https:// address in %s", settings->file),
                       "Passwords reach %s unencrypted", settings->public_url);
    return true;
}

static void run_checks(Doctor *doctor) {
    doctor->ctx->db = db_open(doctor->settings->database, "drover doctor");
    for (size_t i = 0; i < COUNT_OF(CHECKS); i++) {
        if ((CHECKS[i].role == FOR_WEB && !doctor->has_web) || (CHECKS[i].role == FOR_RUNNER && !doctor->has_runner))
            continue;
        doctor->subject = CHECKS[i].subject;
        CHECKS[i].run(doctor);
        report_failure(doctor, "Mend that, and check again");
    }
}

static bool is_about_machine(int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (text_starts_with(argv[i], "--machine") || text_starts_with(argv[i], "--report"))
            return true;
    return false;
}

int command_doctor(Context *ctx, int argc, char **argv) {
    Doctor doctor = {.ctx = ctx};
    if (is_about_machine(argc, argv))
        return doctor_machine(&doctor, argc, argv);
    if (!installation_become_user(ctx) || !options_read_role(ctx, argc, argv, &doctor.has_web, &doctor.has_runner))
        return EXIT_FAILURE;
    if (check_settings(&doctor))
        run_checks(&doctor);
    return report_total(&doctor, "");
}
