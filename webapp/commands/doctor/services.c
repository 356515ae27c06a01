#include "base/files.h"
#include "base/local_nodes.h"
#include "base/process.h"
#include "base/unix_socket.h"
#include "commands/doctor/doctor.h"
#include "model/installation/local_host.h"
#include "providers/local/check.h"
#include "providers/local/outbound.h"

static bool has_units(const Doctor *doctor) {
    return doctor->settings->installed && file_exists("/run/systemd/system");
}

static const char *ask_systemd(Context *ctx, const char *question, const char *unit) {
    Process systemctl = {.arguments = ARGUMENTS("systemctl", question, unit), .merge_errors = true};
    process_run_all(ctx, &systemctl, 1, 1, NULL);
    return text_trim(ctx->arena, systemctl.output.data);
}

static bool check_unit(Doctor *doctor, const char *unit) {
    Context *ctx = doctor->ctx;
    const char *state = ask_systemd(ctx, "is-active", unit);
    if (!text_equal(state, "active"))
        report_fault(
            doctor,
            text_format(ctx->arena, "sudo systemctl enable --now %s; its log: sudo journalctl -eu %s", unit, unit),
            "%s is not running: %s", unit, state);
    else if (!text_equal(ask_systemd(ctx, "is-enabled", unit), "enabled"))
        report_warning(doctor, text_format(ctx->arena, "sudo systemctl enable %s", unit),
                       "%s runs, but will not after a reboot", unit);
    else
        return true;
    return false;
}

void check_units(Doctor *doctor) {
    Arena *arena = doctor->ctx->arena;
    if (!has_units(doctor)) {
        report_skipped(doctor, "This Drover is not run by its systemd units");
        return;
    }
    TextList units = text_words(arena, doctor->has_web ? "nginx drover-web" : "");
    if (doctor->has_runner)
        text_list_add(arena, &units, "drover-runner");
    bool fine = true;
    FOR_EACH_TEXT (unit, units)
        fine = check_unit(doctor, unit) && fine;
    if (fine)
        report_fine(doctor, "Running and enabled: %s", text_join(arena, units, ", "));
}

void check_runner(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    if (!doctor->database_answers) {
        report_skipped(doctor, "It needs the database");
        return;
    }
    RunnerFacts runners = checkup_runners(ctx);
    if (failed(ctx))
        return;
    if (!runners.connected)
        report_fault(doctor, fix_restart(doctor, "runner"), "No runner is connected, so no cluster can change");
    else if (runners.quiet_ms > doctor->settings->lease_seconds * SECOND_MS)
        report_fault(doctor, fix_restart(doctor, "runner"), "The runner has been silent for %s",
                     clock_duration(ctx->arena, runners.quiet_ms));
    else
        report_fine(doctor, "It is taking work");
}

void check_web_workers(Doctor *doctor) {
    const char *where = doctor->settings->fastcgi;
    doctor->workers_answer = *where != '/' || unix_socket_answers(where, SOCK_STREAM);
    if (*where != '/')
        report_skipped(doctor, "They listen on a port, and are checked through nginx");
    else if (doctor->workers_answer)
        report_fine(doctor, "They listen on %s", where);
    else
        report_fault(doctor, fix_restart(doctor, "web"), "Nothing listens on %s", where);
}

static void report_turned_off(Doctor *doctor, int64_t clusters) {
    const char *how = local_nodes_run_by_service(doctor->settings) ? "sudo systemctl enable --now drover-keeper"
                                                                   : "Remove \"local_nodes = off\" from the settings";
    if (clusters)
        report_fault(doctor, how, "They are turned off, which leaves %s without nodes",
                     text_count(doctor->ctx->arena, clusters, "local cluster"));
    else
        report_fine(doctor, "Turned off. To try the local plans: %s", how);
}

static void report_outbound(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    if (!outbound_is_wanted(ctx))
        report_fine(doctor, "They can run on this host, and \"local_outbound = off\" keeps them from reaching out");
    else if (outbound_check(ctx))
        report_fine(doctor, "They can run on this host, and reach out through it");
    else
        report_warning(doctor, error_take(ctx).message, "They can run on this host, but cannot reach out");
}

// A console for registered machines does without them, so this is a fault only where a cluster needs them.
void check_local_nodes(Doctor *doctor) {
    Context *ctx = doctor->ctx;
    LocalHost host;
    if (doctor->database_is_current && local_host_find(ctx, &host) && !local_host_is_here(ctx)) {
        report_skipped(doctor, text_format(ctx->arena, "They belong to %s on %s", host.home, host.name));
        return;
    }
    int64_t clusters = doctor->database_is_current ? checkup_local_clusters(ctx) : 0;
    bool by_service = local_nodes_run_by_service(doctor->settings);
    bool has_unit =
        by_service && has_units(doctor) && text_equal(ask_systemd(ctx, "is-enabled", "drover-keeper"), "enabled");
    if (failed(ctx))
        return;
    if (!has_unit && local_nodes_obstacle(ctx))
        report_turned_off(doctor, clusters);
    else if (has_units(doctor) && !by_service && local_nodes_run_by_runner(doctor->settings))
        report_fault(doctor, "Set \"local_nodes = service\", and: sudo systemctl enable --now drover-keeper",
                     "The runner's sandbox does not let it run them");
    else if (!check_host(ctx))
        (clusters ? report_fault : report_warning)(doctor, error_take(ctx).message, "They cannot run on this host");
    else if (!by_service || !has_units(doctor) || check_unit(doctor, "drover-keeper"))
        report_outbound(doctor);
}
