#include "model/machines/machine_action.h"

#include <string.h>

#include "db/db.h"
#include "model/access/audit.h"
#include "model/catalog/site.h"
#include "model/kit/preview.h"
#include "model/machines/machine_use.h"

static const MachineActionInfo MACHINE_ACTIONS[] = {
    [MACHINE_ACTION_CLEAN] =
        {"clean", "Clean",
         "Drover ends the last cluster's processes, and removes its services, secrets, keys, mounts, firewall rules "
         "and the files that it left in /tmp, /root and the like. Volumes keep their data.",
         "Its cleaning has not finished."},
    [MACHINE_ACTION_REBOOT] =
        {"reboot", "Reboot",
         "The machine shuts down in an orderly way and boots again. If it does not answer, the site's power-cycle command runs.",
         NULL},
    [MACHINE_ACTION_POWER_CYCLE] =
        {"power-cycle", "Power-cycle",
         "The site's power-cycle command runs. What the machine has not written to disk is lost.", NULL},
    [MACHINE_ACTION_REIMAGE] =
        {"reimage", "Reimage",
         "The site's reimage command runs, and may erase the machine's disks. A new host key has "
         "to be accepted afterwards.",
         "Its reimaging has not finished."},
};

const MachineActionInfo *machine_action_info(MachineAction action) {
    return &MACHINE_ACTIONS[action];
}

MachineAction machine_action_in_path(const char *path) {
    const char *slash = strrchr(path, '/');
    MachineAction action = 0;
    while (action < MACHINE_ACTION_COUNT && !text_equal(MACHINE_ACTIONS[action].name, slash ? slash + 1 : path))
        action++;
    return action;
}

Operation *machine_action_newest(Context *ctx, Id machine_id) {
    Id id =
        db_int(ctx, "select work_id from machines where id = $1 and work_id is not null", PARAMS(DB_INT(machine_id)));
    return id ? operation_get(ctx, id) : NULL;
}

Machine *machine_action_subject(Context *ctx, Id operation_id) {
    return machine_get(ctx, db_int(ctx, "select id from machines where work_id = $1", PARAMS(DB_INT(operation_id))));
}

const char *machine_action_obstacle(Context *ctx, const Machine *machine, MachineAction action) {
    const CatalogSite *site = site_get(ctx, machine->site_id);
    const Operation *newest = machine_action_newest(ctx, machine->id);
    bool by_command = action == MACHINE_ACTION_POWER_CYCLE || action == MACHINE_ACTION_REIMAGE;
    if (by_command && !(site && (action == MACHINE_ACTION_REIMAGE ? site->reimage_command : site->power_cycle_command)))
        return text_format(ctx->arena, "The site %s has no %s command.", machine->site, MACHINE_ACTIONS[action].name);
    if (newest && !operation_is_finished(newest))
        return text_format(ctx->arena, "\"%s\" is still under way.", newest->title);
    // A machine that hangs in a cluster can only be brought back by its power.
    if (machine->node_id && action != MACHINE_ACTION_POWER_CYCLE)
        return text_format(ctx->arena, "The cluster %s/%s is using it.", machine->project, machine->cluster);
    if (!by_command && (!machine->ssh.host_key || machine->offered_key))
        return "Its host key is not accepted.";
    if (action == MACHINE_ACTION_CLEAN && machine->state == MACHINE_FREE)
        return "It is free, so there is nothing to clean.";
    return NULL;
}

// A reimaging's `parameters` are what the operator was told that it erases. Raising `revision` discards the result of
// any check that is under way, which could otherwise mark the machine as passed in the middle of this action.
static Id begin_action(Context *ctx, const Machine *machine, MachineAction action, const json_t *parameters) {
    const MachineActionInfo *info = &MACHINE_ACTIONS[action];
    const char *title = text_format(ctx->arena, "%s %s", info->label, machine->name);
    Id id = operation_queue(ctx, &(OperationRequest){.kind = info->name, .title = title, .parameters = parameters});
    if (info->held_reason && !machine->held_reason)
        machine_hold(ctx, machine->id, info->held_reason);
    db_run(ctx, "update machines set work_id = $2, passed = null, revision = revision + 1 where id = $1",
           PARAMS(DB_INT(machine->id), DB_ID(id)));
    audit_record(ctx, 0, text_format(ctx->arena, "machine.%s", info->name), machine->name, "requested");
    return id;
}

Holdings machine_action_preview(Context *ctx, const Machine *machine, MachineAction action) {
    Holdings erased = action == MACHINE_ACTION_REIMAGE ? holdings_of(ctx, machine) : (Holdings){0};
    preview_show(ctx, text_format(ctx->arena, "%s %s %s %d %s", MACHINE_ACTIONS[action].name, machine->name,
                                  DB_INT(machine->node_id), erased.is_unsure,
                                  text_or(holdings_text(ctx->arena, erased), "")));
    return erased;
}

Id machine_action_queue(Context *ctx, Id machine_id, MachineAction action) {
    Id id = 0;
    db_begin(ctx);
    const Machine *machine = machine_lock(ctx, machine_id);
    const char *obstacle = machine ? machine_action_obstacle(ctx, machine, action) : NULL;
    if (obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    Holdings erased = machine ? machine_action_preview(ctx, machine, action) : (Holdings){0};
    if (machine && preview_confirm(ctx))
        id = begin_action(ctx, machine, action, json_keep(ctx->arena, holdings_to_json(erased)));
    return db_end(ctx) ? id : 0;
}

bool machine_action_clean_late(Context *ctx, Id machine_id) {
    db_begin(ctx);
    const Machine *machine = machine_lock(ctx, machine_id);
    if (machine && !machine_action_obstacle(ctx, machine, MACHINE_ACTION_CLEAN) &&
        db_change(ctx,
                  "update machines set missed_release_at = null where id = $1 and missed_release_at is not null"
                  " and state = 'held' and maintenance_reason is null",
                  PARAMS(DB_INT(machine_id))))
        begin_action(ctx, machine, MACHINE_ACTION_CLEAN, JSON_MAKE(ctx->arena, "{sb}", "is_release", true));
    return db_end(ctx);
}

bool machine_action_is_newest(Context *ctx, Id operation_id) {
    return db_exists(ctx, "select from machines where work_id = $1", PARAMS(DB_INT(operation_id)));
}

bool machine_action_may_erase(Context *ctx, const Machine *machine, const json_t *parameters) {
    Arena *arena = ctx->arena;
    Holdings kept = holdings_of(ctx, machine);
    Holdings unnamed = {.volumes = text_list_except(arena, kept.volumes, json_get_texts(arena, parameters, "volumes")),
                        .exports = text_list_except(arena, kept.exports, json_get_texts(arena, parameters, "exports"))};
    const char *loss = holdings_text(arena, unnamed);
    if (loss)
        fail(ctx, ERROR_CONFLICT, "Nothing was erased: %s turns out to keep %s", machine->name, loss);
    return !failed(ctx);
}

bool machine_action_site_reimages(Context *ctx, const Machine *machine) {
    const CatalogSite *site = site_get(ctx, machine->site_id);
    return site && site->reimage_command;
}

static const char *reason_to_spare(Context *ctx, const Machine *machine) {
    const char *loss = holdings_text(ctx->arena, holdings_of(ctx, machine));
    if (loss)
        return text_format(ctx->arena, "It was cleaned but not reimaged, since that would erase %s.", loss);
    return machine->allow_console_host ? "It was cleaned but not reimaged, since it may be the console's own host."
                                       : NULL;
}

bool machine_action_after_release(Context *ctx, const Machine *machine) {
    db_begin(ctx);
    bool reimages = machine_action_site_reimages(ctx, machine);
    const char *reason = reimages ? reason_to_spare(ctx, machine) : NULL;
    if (reason)
        machine_hold(ctx, machine->id, reason);
    else if (reimages)
        begin_action(ctx, machine, MACHINE_ACTION_REIMAGE, json_keep(ctx->arena, holdings_to_json((Holdings){0})));
    else
        machine_mark_clean(ctx, machine->id);
    return db_end(ctx);
}
