// The operations on registered machines outside any cluster: checking, cleaning, rebooting, power-cycling and
// reimaging.
#include "model/machines/machine_action.h"
#include "db/db.h"
#include "model/machines/machine_check.h"
#include "model/machines/machine_tenants.h"
#include "model/machines/machine_use.h"
#include "providers/pool/pool.h"
#include "providers/pool/preflight.h"

static Machine *subject(const Run *run) {
    return machine_action_subject(run->ctx, run->operation->id);
}

// Queueing the operation made the machine's last check void, so each way out of it asks for a new one. The step's
// failure is set aside while the check is queued, and then put back.
static bool check_again(Run *run, const Machine *machine) {
    Error error = failed_fatally(run->ctx) ? (Error){0} : error_take(run->ctx);
    machine_queue_check(run->ctx, machine->id);
    return error.kind ? fail(run->ctx, error.kind, "%s", error.message) : !failed(run->ctx);
}

// The operation's machine, but only while it is still held. An operator may have vouched for it since the operation was
// queued, and cleaning or reimaging it then could wipe a cluster's node.
static Machine *held_subject(const Run *run) {
    Machine *machine = subject(run);
    if (!machine || machine->state == MACHINE_HELD)
        return machine;
    fail(run->ctx, ERROR_CONFLICT, "%s is no longer held, so it was left alone", machine->name);
    return NULL;
}

static bool free_subject(Run *run) {
    db_begin(run->ctx);
    const Machine *machine = subject(run);
    if (machine && (machine = machine_lock(run->ctx, machine->id)) && machine->state == MACHINE_HELD)
        machine_mark_clean(run->ctx, machine->id);
    if (machine)
        machine_queue_check(run->ctx, machine->id);
    return db_end(run->ctx);
}

// One that is no longer held may have served a cluster since the command ran.
static bool free_reimaged(Run *run) {
    db_begin(run->ctx);
    const Machine *machine = subject(run);
    if (machine && (machine = machine_lock(run->ctx, machine->id)) && machine->state == MACHINE_HELD)
        tenants_forget(run->ctx, machine->id);
    free_subject(run);
    return db_end(run->ctx);
}

static bool clean(Run *run) {
    const Machine *machine = held_subject(run);
    return machine && (pool_clean(run, machine) || check_again(run, machine));
}

static bool reimage_after_cleaning(Context *ctx, Machine *machine) {
    machine->discovered = false;
    machine->held_reason = NULL; // it has been cleaned, so the reimaging gives its own
    if (!preflight_run(ctx, (MachineList){.items = machine, .count = 1}))
        return false;
    db_begin(ctx);
    const Machine *locked = machine_lock(ctx, machine->id);
    if (locked && locked->state == MACHINE_HELD)
        pool_reimage_or_spare(ctx, machine);
    return db_end(ctx);
}

// A cleaning that an operator asked for erases nothing more. One that makes up for a release ends as that would have.
static bool end_cleaning(Run *run) {
    if (!json_get_bool(run->parameters, "is_release"))
        return free_subject(run);
    if (!machine_action_is_newest(run->ctx, run->operation->id)) // the step is repeated, and has queued the reimaging
        return !failed(run->ctx);
    Machine *machine = subject(run);
    return machine && (machine_action_site_reimages(run->ctx, machine) ? reimage_after_cleaning(run->ctx, machine)
                                                                       : free_subject(run));
}

static bool reboot(Run *run) {
    const Machine *machine = subject(run);
    if (!machine)
        return false;
    pool_reboot(run, machine);
    return check_again(run, machine);
}

static bool run_site_command(Run *run, const Machine *machine, MachineAction action) {
    return machine && (pool_run_command(run, machine, action) || check_again(run, machine));
}

static bool power_cycle(Run *run) {
    return run_site_command(run, subject(run), MACHINE_ACTION_POWER_CYCLE);
}

// A machine that still answers is asked afresh what it keeps. Its last check may be older than a volume or an export.
static bool reimage(Run *run) {
    Machine *machine = held_subject(run);
    if (!machine || !preflight_run(run->ctx, (MachineList){.items = machine, .count = 1}))
        return false;
    if (!machine_action_may_erase(run->ctx, machine, run->parameters)) {
        run->advice = "The machine stays held. Clean it to keep those files, or reimage it again to erase them.";
        return false;
    }
    return run_site_command(run, held_subject(run), MACHINE_ACTION_REIMAGE);
}

// A machine that shows a new host key has answered too; preflight leaves that key for an operator to accept.
static bool await_answer(Run *run) {
    Context *ctx = run->ctx;
    Machine *machine = subject(run);
    StepRecordList steps = operation_steps(ctx, run->operation->id, false);
    if (!machine || !steps.count || !preflight_run(ctx, (MachineList){.items = machine, .count = 1}))
        return false;
    const Finding *error = preflight_error(machine);
    if (!error || !text_equal(error->check, "reachability"))
        return true;
    int64_t waited = ctx->now - steps.items[0].finished_at;
    return waited < POOL_BOOT_LIMIT_MS ? run_wait(run, SECOND_MS + waited / 20)
                                       : fail(ctx, ERROR_EXTERNAL, "%s", error->fault);
}

static const Step CLEAN_STEPS[] = {
    {"clean", "Remove what Drover added", clean},
    {"free", "Give the machine back", end_cleaning},
};

static const Step REBOOT_STEPS[] = {
    {"reboot", "Reboot, and wait for the machine", reboot},
};

static const Step POWER_CYCLE_STEPS[] = {
    {"command", "Run the power-cycle command", power_cycle},
    {"answer", "Wait for the machine", await_answer},
};

static const Step REIMAGE_STEPS[] = {
    {"command", "Run the reimage command", reimage},
    {"answer", "Wait for the machine", await_answer},
    {"free", "End its hold", free_reimaged},
};

const Kind KIND_CLEAN = {
    .name = "clean",
    .steps = CLEAN_STEPS,
    .step_count = COUNT_OF(CLEAN_STEPS),
    .advice = "The machine stays held. Mend the cause and clean it again, or reimage it.",
};

const Kind KIND_REBOOT = {
    .name = "reboot",
    .steps = REBOOT_STEPS,
    .step_count = COUNT_OF(REBOOT_STEPS),
    .advice = "Look at the machine's own console, or power-cycle it.",
};

const Kind KIND_POWER_CYCLE = {
    .name = "power-cycle",
    .steps = POWER_CYCLE_STEPS,
    .step_count = COUNT_OF(POWER_CYCLE_STEPS),
    .advice = "Read the command's output. The command and its time limit belong to the site, in the catalog.",
};

const Kind KIND_REIMAGE = {
    .name = "reimage",
    .steps = REIMAGE_STEPS,
    .step_count = COUNT_OF(REIMAGE_STEPS),
    .advice = "The machine stays held. Read the command's output, mend the cause and reimage it again.",
};

static bool check_machines(Run *run) {
    return preflight_run(run->ctx, machines_of_check(run->ctx, run->operation->id));
}

static const Step PREFLIGHT_STEPS[] = {
    {"preflight", "Check the machines", check_machines},
};

const Kind KIND_PREFLIGHT = {
    .name = "preflight",
    .steps = PREFLIGHT_STEPS,
    .step_count = COUNT_OF(PREFLIGHT_STEPS),
    .advice = "Check the machines again.",
};
