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

// Stores the machine's boot id in the operation before the reboot. A repeated step then takes silence for the reboot
// under way, and neither reboots nor power-cycles the machine again. NULL where the machine does not answer.
static const char *note_boot(Run *run, const Machine *machine, NodeList alone) {
    Context *ctx = run->ctx;
    const char *boot = ask_boot(ctx, alone);
    if (boot)
        operation_set_parameter(ctx, run->operation->id, boot_parameter(run, machine),
                                json_keep(ctx->arena, json_text(boot)));
    return boot;
}

bool pool_reboot(Run *run, const Machine *machine) {
    Context *ctx = run->ctx;
    Node node = machine_as_node(machine);
    NodeList alone = {.items = &node, .count = 1};
    const CatalogSite *site = site_get(ctx, machine->site_id);
    const char *noted = json_get_text(run->parameters, boot_parameter(run, machine));
    Script script = step_script(run, "pool/reboot.sh", QUESTION_SECONDS);
    bundle_add_value(&script.files, "boot-to-end", "%s", noted ? noted : text_or(note_boot(run, machine, alone), ""));
    ScriptCalls calls = script_calls(ctx->arena, alone);
    ssh_close(ctx, alone);
    script.own_connection = true;
    if (step_script_run(run, &script, calls))
        return await_boot(ctx, alone, noted ? noted : reported_boot(ctx->arena, calls.items));
    bool can_cycle = calls.items->outcome == SCRIPT_UNREACHABLE && site && site->power_cycle_command;
    if (failed_fatally(ctx) || !(noted || can_cycle))
        return false;
    error_take(ctx);
    run->culprits = run->advice = NULL;
    return (noted || pool_run_command(run, machine, MACHINE_ACTION_POWER_CYCLE)) && await_boot(ctx, alone, noted);
}
