// What a registered machine needs when it stops being the controller or the login node, or takes another's place.
#include "model/catalog/site.h"
#include "model/nodes/login_host_keys.h"
#include "providers/pool/pool.h"
#include "remote/retirement.h"
#include "remote/step_script.h"

enum {
    KEYS_SECONDS = 60,
};

// Cutting the power ends the slurmctld of a machine that is only cut off, and at its boot it finds itself shut out. A
// file server is spared, since it may be writing.
static const char *cut_power(Run *run, const Machine *machine) {
    Context *ctx = run->ctx;
    const CatalogSite *site = site_get(ctx, machine->site_id);
    if (!site || !site->power_cycle_command || holdings_text(ctx->arena, holdings_of(ctx, machine)))
        return "";
    if (pool_run_command(run, machine, MACHINE_ACTION_POWER_CYCLE))
        return " Its power was cycled.";
    return failed_fatally(ctx) ? "" : text_format(ctx->arena, " %s.", error_take(ctx).message);
}

bool pool_retire_head(Run *run, const Node *head, const HeadSwap *swap) {
    Context *ctx = run->ctx;
    const Machine *old = swap->old_machine_id ? machine_get(ctx, swap->old_machine_id) : NULL;
    if (!old || !pool_take_addresses_from(run, old))
        return !failed(ctx);
    if (swap->is_retired || old->state != MACHINE_HELD)
        return true;
    const ScriptCall *call = retirement_try(ctx, swap, old);
    if (!call)
        return false;
    if (call->outcome == SCRIPT_SUCCEEDED)
        return step_log_note(ctx, run->place, text_format(ctx->arena, "%s is stopped and held", old->name));
    step_log_output(ctx, run->place, "", 0, call->output);
    const char *power = head->roles & NODE_CONTROLLER && call->outcome != SCRIPT_FAILED ? cut_power(run, old) : "";
    return step_log_note(
        ctx, run->place,
        text_format(ctx->arena, "%s is held, and could not be stopped. Drover goes on trying.%s", old->name, power));
}

// The console accepts the lent key before the machine shows it, and the machine's own for good, so a step that is cut
// short locks nobody out.
bool pool_lend_host_keys(Run *run) {
    Context *ctx = run->ctx;
    Node login = *run->blueprint->login.items;
    if (!node_named(run->blueprint->targets, login.name) || !head_is_unfinished(ctx, login.id))
        return !failed(ctx);
    const Machine *machine = blueprint_machine(run->blueprint, &login);
    LoginHostKeys keys = login_host_keys(ctx, login.cluster_id);
    if (!machine || !keys.public_key)
        return !failed(ctx);
    if (!login_host_key_lend(ctx, machine->id, keys.public_key))
        return step_log_note(
            ctx, run->place,
            text_format(ctx->arena, "%s keeps its own host key, since it is the jump host of others", machine->name));
    if (!(machine = machine_get(ctx, machine->id)))
        return false;
    login.ssh_route = machine->ssh_route;
    Script script = step_script(run, "pool/lend-host-keys.sh", KEYS_SECONDS);
    bundle_add_shipped(ctx, &script.files, "pool", "pool");
    bundle_add_lines(&script.files, "keys", keys.private_keys);
    bundle_add_value(&script.files, "shown-key", "%s", keys.public_key);
    return step_script_run(run, &script, script_calls(ctx->arena, (NodeList){.items = &login, .count = 1}));
}
