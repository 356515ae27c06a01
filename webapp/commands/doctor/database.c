#include <inttypes.h>

#include "base/files.h"
#include "base/secret.h"
#include "commands/doctor/doctor.h"
#include "model/installation/secret_rotation.h"
#include "model/machines/console_key.h"
#include "runner/engine/chores.h"

enum {
    OLDEST_POSTGRES = 15,
    FULL_PERCENT = 85,
};

static const char *first_not_in(TextList names, TextList others) {
    FOR_EACH_TEXT (name, names)
        if (text_ends_with(name, ".sql") && !text_list_has(others, name))
            return name;
    return NULL;
}

static bool check_migrations(Doctor *doctor, TextList applied) {
    TextList shipped;
    if (!folder_list(doctor->ctx, share_path(doctor->ctx, "sql"), &shipped))
        return false;
    const char *unknown = first_not_in(applied, shipped);
    const char *pending = first_not_in(shipped, applied);
    if (unknown)
        report_fault(doctor, "Install the newer Drover again, or restore a backup from before the upgrade",
                     "It is from a newer Drover: it has migration %s", unknown);
    else if (pending)
        report_fault(doctor, doctor->settings->installed ? "sudo drover migrate" : "drover migrate",
                     "It lacks migration %s", pending);
    return !unknown && !pending;
}

static void check_connections(Doctor *doctor, const DatabaseFacts *facts) {
    const Settings *settings = doctor->settings;
    int64_t needed = settings->web_workers + settings->operations + (int64_t)CHORE_COUNT;
    const char *fix =
        "Raise max_connections in postgresql.conf and restart Postgres, or lower web_workers or operations";
    if (needed > facts->connection_limit)
        report_warning(doctor, fix, "Postgres allows %" PRId64 " connections, and a busy Drover needs %" PRId64,
                       facts->connection_limit, needed);
    else if (facts->connections * 100 > facts->connection_limit * FULL_PERCENT)
        report_warning(doctor, fix, "%" PRId64 " of Postgres's %" PRId64 " connections are in use", facts->connections,
                       facts->connection_limit);
}

void check_database(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    DatabaseFacts facts;
    if (!checkup_database(ctx, &facts)) {
        report_failure(doctor, text_format(ctx->arena, "%s; or mend the setting database in %s",
                                           doctor->settings->installed
                                               ? "sudo systemctl restart postgresql && sudo drover-setup"
                                               : "Start Postgres, as `make run` does",
                                           doctor->settings->file));
        return;
    }
    doctor->database_answers = true;
    doctor->database_clock_ahead_ms = facts.clock - clock_now();
    doctor->database_is_current = check_migrations(doctor, facts.migrations);
    if (facts.major_version < OLDEST_POSTGRES)
        report_fault(doctor, "Upgrade the server, on Debian with pg_upgradecluster",
                     "Postgres %" PRId64 " is too old: Drover needs %d", facts.major_version, OLDEST_POSTGRES);
    else if (!text_equal(facts.encoding, "UTF8"))
        report_fault(doctor, "Make the database anew with `createdb --encoding UTF8 --template template0`",
                     "Its encoding is %s, and Drover needs UTF8", facts.encoding);
    else if (doctor->database_is_current)
        report_fine(doctor, "Postgres %" PRId64 ", with all %zu migrations", facts.major_version,
                    facts.migrations.count);
    check_connections(doctor, &facts);
}

void check_secret_key(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    const char *path = doctor->settings->secret_key;
    if (!doctor->database_is_current) {
        report_skipped(doctor, "It needs the database");
        return;
    }
    const char *fix =
        text_format(ctx->arena, "Put this database's own key at %s, from a backup or another console host", path);
    TextList sealed = secret_rotation_samples(ctx);
    if (failed(ctx))
        return;
    if (!secret_seal(ctx, bytes_of("trial"))) {
        report_failure(doctor, fix);
        return;
    }
    size_t closed = 0;
    size_t outdated = 0;
    FOR_EACH_TEXT (text, sealed) {
        SealedWith key = secret_try(ctx, text, &(Bytes){0});
        closed += key == SEALED_WITH_NEITHER;
        outdated += key == SEALED_WITH_FORMER;
    }
    const char *sudo = doctor->settings->installed ? "sudo " : "";
    if (closed)
        report_fault(doctor, fix, "%s does not open %zu of the %zu stored secrets that were tried", path, closed,
                     sealed.count);
    else if (outdated)
        report_warning(doctor, text_format(ctx->arena, "%sdrover rotate secret-key", sudo),
                       "Its rotation is unfinished: the former key still opens %zu of the stored secrets", outdated);
    else
        report_fine(doctor, "It opens the %s tried", text_count(ctx->arena, (int64_t)sealed.count, "stored secret"));
    if (console_key_old_public(ctx))
        report_warning(doctor, text_format(ctx->arena, "%sdrover rotate ssh-key", sudo),
                       "The rotation of the console's SSH key is unfinished");
}

void check_sign_in(Doctor *doctor) {
    if (!doctor->database_is_current)
        report_skipped(doctor, "It needs the database");
    else if (checkup_operator_can_sign_in(doctor->ctx))
        report_fine(doctor, "An operator can sign in");
    else if (!failed(doctor->ctx))
        report_warning(doctor,
                       text_format(doctor->ctx->arena, "Open the link from: %sdrover password-link --user admin",
                                   doctor->settings->installed ? "sudo " : ""),
                       "No operator has a password");
}
