#include "commands/doctor/server.h"

#include <string.h>

#include "base/installation.h"
#include "db/db.h"
#include "model/machines/machine_address.h"
#include "providers/pool/preflight.h"
#include "remote/ssh.h"

enum {
    LIMIT_MS = 58 * SECOND_MS,
    LOGIN_SECONDS = 12,
    LEAST_PATIENCE = 10,
    HOST_LIMIT = 300,
};

// On top of the caller's own configuration: it asks nothing, forwards nothing, and leaves no connection behind.
static const char OWN_SSH[] =
    "ssh -T -a -x -oBatchMode=yes -oConnectTimeout=10 -oClearAllForwardings=yes -oControlMaster=no "
    "-oRemoteCommand=none -oLogLevel=ERROR";
static const char AS_ROOT[] = "exec sh -c '[ \"$(id -u)\" = 0 ] && exec bash -s; exec sudo -n bash -s'";

// For the caller's own ssh, in place of the fixes that speak of the console. The first whose sign is in the fault
// counts.
static const struct {
    const char *sign;
    const char *check;
    const char *fault;
    const char *fix;
} OWN_SILENCES[] = {
    {"Host key verification failed", "host_key", "has a host key that your ssh does not know, or that has changed",
     "Log in once with ssh, and compare the fingerprint with `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` run there."},
    {"Permission denied (", "login", "does not let your ssh in without a password",
     "Name the user as USER@HOST, and add your key with ssh-copy-id or to your agent. Under sudo, the keys are root's."},
};

const char *server_find_console(Context *ctx) {
    const char *silence = "Only root may read the console's records";
    if (installation_borrow_user(ctx->arena)) {
        ctx->settings = settings_load(ctx);
        if (ctx->settings && ctx->settings->database) {
            ctx->db = db_open(ctx->settings->database, "drover doctor");
            checkup_database(ctx, &(DatabaseFacts){0});
        }
        silence = error_take(ctx).message;
    }
    installation_return_user();
    if (silence && ctx->db) {
        db_close(ctx->db);
        ctx->db = NULL;
    }
    ctx->settings = ctx->settings ? ctx->settings : settings_presets(ctx);
    return ctx->db ? NULL : text_or(silence, "No console is set up here");
}

static const char *const *own_arguments(Context *ctx, const char *host, Machine *machine) {
    Arena *arena = ctx->arena;
    MachineHop *hop = &machine->ssh;
    if (strlen(host) > HOST_LIMIT)
        fail_field(ctx, "machine", "A host has at most %d characters", HOST_LIMIT);
    if (failed(ctx) || !address_parse(ctx, "machine", host, hop)) {
        fail(ctx, ERROR_MALFORMED, "%s", error_take(ctx).fields.items[0].message);
        return NULL;
    }
    // An alias in ssh's configuration is matched as it was typed.
    const char *typed = strcasestr(strchr(host, '@') ? strchr(host, '@') : host, hop->address);
    machine->name = typed ? text_slice(arena, typed, strlen(hop->address)) : hop->address;
    TextList arguments = text_words(arena, OWN_SSH);
    if (hop->user)
        text_list_format(arena, &arguments, "-oUser=%s", hop->user);
    if (hop->port)
        text_list_format(arena, &arguments, "-oPort=%d", hop->port);
    const char *ending[] = {"--", machine->name, AS_ROOT, NULL};
    for (size_t i = 0; i < COUNT_OF(ending); i++)
        *LIST_PUSH(arena, &arguments) = ending[i];
    return arguments.items;
}

// As the console's user, since the key's file is written anew if the key has been replaced.
static const char *const *console_arguments(Context *ctx, const Node *node) {
    installation_borrow_user(ctx->arena);
    const char *const *arguments = ssh_arguments_for_trial(ctx, node, "bash -s", NULL, true);
    installation_return_user();
    return arguments;
}

static void report_finding(Doctor *doctor, Finding finding) {
    doctor->subject = finding.check;
    report_fault(doctor, finding.fix, "%s", finding.fault);
}

// Without logging in.
static void report_host_key(Doctor *doctor, Machine *machine, Node *node) {
    Context *ctx = doctor->ctx;
    installation_borrow_user(ctx->arena);
    ssh_key_file(ctx);
    installation_return_user();
    const SshSighting *sighting = ssh_sight_keys(ctx, (NodeList){.items = node, .count = 1});
    if (!sighting)
        return;
    machine->offered_key = sighting->key;
    machine->offered_by_jump = sighting->is_jump;
    report_finding(
        doctor, sighting->key ? preflight_judge_key(ctx, machine)
                              : preflight_judge_silence(ctx->arena, machine, sighting->complaint, sighting->timed_out));
}

static void report_silence(Doctor *doctor, const Machine *machine, const ScriptCall *call) {
    Arena *arena = doctor->ctx->arena;
    Finding finding = preflight_judge_silence(arena, machine, call->output, call->outcome == SCRIPT_TIMED_OUT);
    for (size_t i = COUNT_OF(OWN_SILENCES); i-- > 0 && !machine->id;)
        if (strstr(call->output.data, OWN_SILENCES[i].sign))
            finding =
                (Finding){OWN_SILENCES[i].check, true,
                          text_format(arena, "%s %s.", machine->name, OWN_SILENCES[i].fault), OWN_SILENCES[i].fix};
    report_finding(doctor, finding);
}

static Machine *find_machine(Context *ctx, const char *host) {
    Machine *machine = ctx->db && address_is_word(host) ? machine_find(ctx, host) : NULL;
    if (ctx->error.kind == ERROR_NOT_FOUND)
        error_take(ctx);
    return machine ? machine : ARENA_NEW(ctx->arena, Machine);
}

static const char *way_to(Arena *arena, const Machine *machine) {
    if (!machine->id)
        return text_format(arena, "%s, through your own ssh", machine->name);
    const char *jump = machine_hop_text(arena, &machine->jump);
    return text_format(arena, "The registered machine %s, with the console's key as %s%s%s", machine->name,
                       machine_hop_text(arena, &machine->ssh), jump ? " through " : "", text_or(jump, ""));
}

Examination *server_examine(Doctor *doctor, const char *host, int64_t began_ticks) {
    Context *ctx = doctor->ctx;
    Machine *machine = find_machine(ctx, host);
    Node node = machine_as_node(machine);
    if (failed(ctx))
        return NULL;
    if (machine->id && (!machine->ssh.host_key || (machine->jump.address && !machine->jump.host_key))) {
        report_host_key(doctor, machine, &node);
        return NULL;
    }
    const char *const *arguments = machine->id ? console_arguments(ctx, &node) : own_arguments(ctx, host, machine);
    int64_t left = LIMIT_MS - (clock_ticks_ms() - began_ticks);
    int patience = (int)(left / SECOND_MS) - LOGIN_SECONDS;
    Script script = preflight_script(ctx, patience > LEAST_PATIENCE ? patience : LEAST_PATIENCE, true);
    ScriptCall call = {.node = &node, .files = {.arena = ctx->arena}};
    if (!script_run_through(ctx, &script, arguments, left > SECOND_MS ? left : SECOND_MS, &call))
        return NULL;
    Time answered_at = clock_now();
    Facts facts = facts_parse(ctx->arena, call.output);
    if (machine->id && call.outcome == SCRIPT_WRONG_HOST_KEY) {
        report_host_key(doctor, machine, &node);
        return NULL;
    }
    if (!preflight_has_answer(&call, &facts)) {
        report_silence(doctor, machine, &call);
        return NULL;
    }
    doctor->subject = "login";
    report_fine(doctor, "%s", way_to(ctx->arena, machine));
    Examination *examination = ARENA_NEW(ctx->arena, Examination);
    *examination = preflight_examination(ctx, machine, facts, answered_at);
    examination->slurm_uid = preflight_stored_uid(ctx, machine);
    if (!machine->id)
        examination->plan = ARENA_NEW(ctx->arena, Plan);
    return failed(ctx) ? NULL : examination;
}
