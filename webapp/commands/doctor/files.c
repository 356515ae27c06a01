#include <pwd.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/secret.h"
#include "base/template.h"
#include "commands/doctor/doctor.h"
#include "model/catalog/catalog.h"

enum {
    SHIPPED_FILE_LIMIT = 16 * 1024 * 1024,
    NAMES_SHOWN = 3,
};

// The files that differ from `sums`, which is as sha256sum prints it.
static TextList find_damaged(Context *ctx, TextList sums) {
    TextList damaged = {0};
    FOR_EACH_TEXT (sum, sums) {
        const char *gap = strstr(sum, "  ");
        Bytes content;
        if (gap && !(file_read(ctx, share_path(ctx, gap + 2), SHIPPED_FILE_LIMIT, &content) &&
                     text_starts_with(sum, secret_digest(ctx->arena, content))))
            text_list_add(ctx->arena, &damaged, gap + 2);
        error_take(ctx);
    }
    return damaged;
}

static bool match_checksums(Context *ctx) {
    const char *path = share_path(ctx, "SHA256SUMS");
    Bytes sums;
    if (!file_exists(path)) // a checkout has none
        return true;
    if (!file_read(ctx, path, SHIPPED_FILE_LIMIT, &sums))
        return false;
    TextList damaged = find_damaged(ctx, text_split(ctx->arena, sums.data, '\n'));
    return !damaged.count || fail(ctx, ERROR_EXTERNAL, "Missing or changed in %s: %s", ctx->settings->share,
                                  text_name_some(ctx->arena, damaged, NAMES_SHOWN));
}

static bool has_folders(Context *ctx) {
    static const char *const FOLDERS[] = {"templates", "static", "sql", "conf", "docs"};
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
        if (!file_exists(share_path(ctx, FOLDERS[i])))
            return fail(ctx, ERROR_EXTERNAL, "%s is missing", share_path(ctx, FOLDERS[i]));
    return true;
}

void check_shipped_files(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    if (match_checksums(ctx) && has_folders(ctx) && template_load_all(ctx, "console") &&
        template_load_all(ctx, "node") && catalog_read_shipped(ctx))
        report_fine(doctor, "%s", doctor->settings->share);
    report_failure(doctor, "Install Drover again, or mend the setting share if it names another folder");
}

// What is not there yet, Drover makes with the right mode.
static void check_private(Doctor *doctor, const char *path) {
    Arena *arena = doctor->ctx->arena;
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    const struct passwd *account = getpwuid(geteuid());
    const char *user = account ? account->pw_name : text_format(arena, "%u", geteuid());
    if (geteuid() != 0 && status.st_uid != geteuid() && access(path, S_ISDIR(status.st_mode) ? W_OK : R_OK) != 0)
        // Not recursive: local nodes' files belong to other ids.
        report_fault(doctor, text_format(arena, "sudo chown %s: %s", user, path), "%s does not belong to %s", path,
                     user);
    else if (status.st_mode & (S_IRWXO | S_IWGRP) || (S_ISREG(status.st_mode) && status.st_mode & S_IRGRP))
        report_fault(doctor, text_format(arena, "sudo chmod go= %s", path), "%s is open to other users (mode %03o)",
                     path, status.st_mode & ACCESSPERMS);
}

static bool others_may(const char *path, mode_t right) {
    struct stat status;
    return stat(path, &status) == 0 && status.st_mode & right;
}

static void check_settings_mode(Doctor *doctor) {
    Arena *arena = doctor->ctx->arena;
    const Settings *settings = doctor->settings;
    const char *folder = text_slice(arena, settings->file, (size_t)(strrchr(settings->file, '/') - settings->file));
    if (others_may(folder, S_IXOTH) && others_may(settings->file, S_IROTH | S_IWOTH))
        report_fault(doctor, text_format(arena, "sudo chmod o= %s", folder),
                     "%s, which may hold passwords, is open to other users", settings->file);
}

void check_file_modes(Doctor *doctor) {
    const Settings *settings = doctor->settings;
    int before = doctor->faults;
    check_private(doctor, settings->home);
    check_private(doctor, settings->secret_key);
    check_private(doctor, home_path(doctor->ctx, "ssh"));
    check_private(doctor, home_path(doctor->ctx, "ssh/console_key"));
    check_private(doctor, settings->runtime);
    check_settings_mode(doctor);
    if (doctor->faults == before)
        report_fine(doctor, "Keys and settings are private");
}
