// Rebooting registered machines, and the operator's commands for their power and their disks.
#include <inttypes.h>

#include "base/process.h"
#include "model/catalog/site.h"
#include "providers/pool/pool.h"
#include "remote/ssh.h"
#include "remote/step_script.h"

enum {
    QUESTION_SECONDS = 20,
    BOOT_ID_LIMIT = 64,
    SWITCHING_MS = 5 * SECOND_MS, // a management controller answers first, and then acts
    EXIT_TIMED_OUT = 124
};

static TextList command_environment(Arena *arena, const Machine *machine) {
    const char *const values[][2] = {
        {"NAME", machine->name},
        {"ADDRESS", machine->ssh.address},
        {"PORT", text_format(arena, "%d", machine->ssh.port)},
        {"USER", machine->ssh.user},
        {"SITE", machine->site},
        {"PLAN", machine->plan},
    };
    TextList environment = {0};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        text_list_format(arena, &environment, "MACHINE_%s=%s", values[i][0], values[i][1]);
    return environment;
}

static const char *command_for(const CatalogSite *site, MachineAction action) {
    return action == MACHINE_ACTION_REIMAGE ? site->reimage_command : site->power_cycle_command;
}

typedef struct {
    const StepPlace *place;
    const char *subject;
} Shown;

static void show_progress(Context *ctx, void *tag, Bytes so_far) {
    const Shown *shown = tag;
    step_log_progress(ctx, *shown->place, shown->subject, so_far);
}

bool pool_run_site_command(Context *ctx, const StepPlace *place, const Machine *machine, const SiteCommand *command) {
    if (!command->line)
        return fail(ctx, ERROR_CONFLICT, "The site %s no longer has this command", machine->site);
    Process process = {.arguments = ARGUMENTS("sh", "-c", command->line),
                       .environment = command_environment(ctx->arena, machine),
                       .timeout_ms = (int64_t)command->seconds * SECOND_MS,
                       .merge_errors = true,
                       .tag = &(Shown){place, command->subject},
                       .printed = place ? show_progress : NULL};
    for (size_t i = 0; i < command->environment.count; i++)
        text_list_add(ctx->arena, &process.environment, command->environment.items[i]);
    process_run_all(ctx, &process, 1, 1, NULL);
    if (place)
        step_log_output(ctx, *place, command->subject, process.timed_out ? EXIT_TIMED_OUT : process.exit_code,
                        process.output);
    if (process.timed_out)
        return fail(ctx, ERROR_EXTERNAL, "The %s command was stopped at the site's time limit of %d s", command->name,
                    command->seconds);
    return process.exit_code
               ? fail(ctx, ERROR_EXTERNAL, "The %s command exited with %d", command->name, process.exit_code)
               : !failed(ctx);
}

bool pool_run_command(Run *run, const Machine *machine, MachineAction action) {
    const CatalogSite *site = site_get(run->ctx, machine->site_id);
    return site && pool_run_site_command(run->ctx, &run->place, machine,
                                         &(SiteCommand){.name = machine_action_info(action)->name,
                                                        .line = command_for(site, action),
                                                        .seconds = site->command_seconds,
                                                        .subject = text_or(machine->node, machine->name)});
}

PowerOutcome pool_power_cycle(Context *ctx, const Node *node, const char **fault) {
    const Machine *machine = machine_of_node(ctx, node->id);
    const CatalogSite *site = machine ? site_get(ctx, machine->site_id) : NULL;
    if (!site || !site->power_cycle_command)
        return POWER_NO_SWITCH;
    SiteCommand command = {.name = machine_action_info(MACHINE_ACTION_POWER_CYCLE)->name,
                           .line = site->power_cycle_command,
                           .seconds = site->command_seconds};
    if (!pool_run_site_command(ctx, NULL, machine, &command)) {
        *fault = error_take(ctx).message;
        return POWER_IN_DOUBT;
    }
    clock_sleep(SWITCHING_MS);
    return POWER_CYCLED;
}

static const char *reported_boot(Arena *arena, const ScriptCall *call) {
    const char *boot = script_reported(arena, call, "boot");
    return boot ? step_log_printable(arena, bytes_of(boot), BOOT_ID_LIMIT) : NULL;
}

// NULL while the machine does not answer.
static const char *ask_boot(Context *ctx, NodeList machine) {
    Script script = {.path = "pool/reboot.sh", .seconds = QUESTION_SECONDS, .own_connection = true};
    ScriptCalls calls = script_calls(ctx->arena, machine);
    return script_run(ctx, &script, calls, NULL, NULL) ? reported_boot(ctx->arena, calls.items) : NULL;
}

static bool await_boot(Context *ctx, NodeList machine, const char *earlier_boot) {
    int64_t started = clock_ticks_ms();
    for (int64_t waited = 0; waited < POOL_BOOT_LIMIT_MS && !failed(ctx); waited = clock_ticks_ms() - started) {
        clock_sleep(SECOND_MS + waited / 20);
        const char *boot = ask_boot(ctx, machine);
        if (boot && !text_equal(boot, earlier_boot))
            return true;
    }
    return fail(ctx, ERROR_EXTERNAL, "%s was not back after %s", machine.items->name,
                clock_duration(ctx->arena, POOL_BOOT_LIMIT_MS));
}

// Named after the operation, since a retry inherits its parameters and must reboot again.
static const char *boot_parameter(const Run *run, const Machine *machine) {
    return text_format(run->ctx->arena, "boot of %" PRId64 " before %" PRId64, machine->id, run->operation->id);
}

// With a boot noted in the operation, a repeated step takes silence for the reboot under way, and neither reboots nor
// power-cycles the machine again.
static bool note_boot(Run *run, const Machine *machine, const char *boot) {
    return operation_set_parameter(run->ctx, run->operation->id, boot_parameter(run, machine),
                                   json_keep(run->ctx->arena, json_text(boot)));
}

// Does nothing to a machine that is past that boot already. With a NULL `boot` it ends whichever it finds.
static bool order_reboot(Run *run, ScriptCalls calls, const char *boot) {
    Script script = step_script(run, "pool/reboot.sh", QUESTION_SECONDS);
    script.own_connection = true;
    bundle_add_value(&script.files, "boot-to-end", "%s", text_or(boot, ""));
    return step_script_run(run, &script, calls);
}

// For an order that may or may not have arrived, as when the reboot itself cut the connection. Cutting the power now
// could hit a machine that is writing out its disks. So this waits for any answer, and then repeats the order.
static bool see_reboot_through(Run *run, NodeList alone, const char *boot) {
    if (!await_boot(run->ctx, alone, NULL))
        return false;
    if (!order_reboot(run, script_calls(run->ctx->arena, alone), boot) && !run_forget_failure(run))
        return false;
    return await_boot(run->ctx, alone, boot);
}

static const char *noted_boot(const Run *run, const Machine *machine) {
    return json_get_text(run->parameters, boot_parameter(run, machine));
}

// With a boot `noted`, the machine may have had its order already.
static bool reboot(Run *run, const Machine *machine, const char *noted) {
    Context *ctx = run->ctx;
    Node node = machine_as_node(machine);
    NodeList alone = {.items = &node, .count = 1};
    const CatalogSite *site = site_get(ctx, machine->site_id);
    const char *boot = noted ? noted : ask_boot(ctx, alone);
    if (boot && !note_boot(run, machine, boot))
        return false;
    ssh_close(ctx, alone);
    ScriptCalls calls = script_calls(ctx->arena, alone);
    bool is_ordered = order_reboot(run, calls, boot);
    if (!boot)
        boot = reported_boot(ctx->arena, calls.items);
    if (is_ordered)
        return await_boot(ctx, alone, boot);
    if (noted || (boot && script_is_in_doubt(calls.items)))
        return run_forget_failure(run) && see_reboot_through(run, alone, boot);
    if (calls.items->outcome != SCRIPT_UNREACHABLE || !site || !site->power_cycle_command)
        return false;
    return run_forget_failure(run) && pool_run_command(run, machine, MACHINE_ACTION_POWER_CYCLE) &&
           note_boot(run, machine, text_or(boot, "unknown")) && await_boot(ctx, alone, boot);
}

bool pool_reboot(Run *run, const Machine *machine) {
    return reboot(run, machine, noted_boot(run, machine));
}

// Gives the order and does not wait. Returns the boot that is ending, or NULL where the machine does not answer.
static const char *begin_reboot(Run *run, const Machine *machine) {
    Node node = machine_as_node(machine);
    NodeList alone = {.items = &node, .count = 1};
    const char *boot = noted_boot(run, machine);
    if (!boot)
        boot = ask_boot(run->ctx, alone);
    if (boot && note_boot(run, machine, boot) && !order_reboot(run, script_calls(run->ctx->arena, alone), boot))
        run_forget_failure(run);
    return boot;
}

bool pool_begin_reboot(Run *run, const Node *node) {
    const Machine *machine = blueprint_machine(run->blueprint, node);
    if (!machine)
        return fail(run->ctx, ERROR_CONFLICT, "%s has no machine", node->name);
    begin_reboot(run, machine);
    ssh_close(run->ctx, (NodeList){.items = (Node[]){*node}, .count = 1});
    return !failed(run->ctx);
}

bool pool_reboot_all(Run *run, MachineList machines) {
    LIST_OF(const char *) boots = {0};
    for (size_t i = 0; i < machines.count && !failed(run->ctx); i++)
        *LIST_PUSH(run->ctx->arena, &boots) = begin_reboot(run, &machines.items[i]);
    for (size_t i = 0; i < boots.count && !failed(run->ctx); i++)
        if (!reboot(run, &machines.items[i], boots.items[i]))
            return false;
    return !failed(run->ctx);
}
