#include "model/machine_manage.h"

#include "model/audit.h"
#include "model/machine_check.h"
#include "model/machine_register.h"
#include "model/machine_use.h"
#include "model/name.h"

enum {
    REASON_LIMIT = 200
};

static bool differs(const char *left, const char *right) {
    return !text_equal(text_or(left, ""), text_or(right, ""));
}

static void check_fixed_fields(Context *ctx, const Machine *old, const Machine *new) {
    const char *why = text_format(ctx->arena, "This cannot change while the cluster %s uses the machine", old->cluster);
    if (old->site_id != new->site_id)
        fail_field(ctx, "site", "%s", why);
    if (old->plan_id != new->plan_id)
        fail_field(ctx, "plan", "%s", why);
    if (differs(old->switch_label, new->switch_label))
        fail_field(ctx, "switch", "%s", why);
    if (differs(old->node_address, new->node_address))
        fail_field(ctx, "node_address", "%s", why);
    if (differs(old->ssh.address, new->ssh.address) && !old->node_address)
        fail_field(ctx, "address", "%s", why);
}

// No cluster gets the machine until the check has passed.
static bool require_check(Context *ctx, const Machine *machine) {
    db_run(ctx, "update machines set passed = null, findings = '[]', offered_key = null where id = $1",
           PARAMS(DB_INT(machine->id)));
    return machine_queue_check(ctx, machine->id);
}

static const char *changes_between(Arena *arena, const Machine *old, const Machine *new) {
    MachineRequest before = machine_request_of(arena, old);
    MachineRequest after = machine_request_of(arena, new);
    TextList changes = {0};
    for (MachineField field = 0; field < MACHINE_FIELD_COUNT; field++)
        if (differs(before.values[field], after.values[field]))
            text_list_add(
                arena, &changes,
                text_format(arena, "%s: %s", MACHINE_FIELD_NAMES[field], text_or(after.values[field], "none")));
    if (old->allow_console_host != new->allow_console_host)
        text_list_add(arena, &changes,
                      new->allow_console_host ? "may be the console's host" : "may not be the console's host");
    return text_join(arena, changes, ", ");
}

static void store_edit(Context *ctx, const Machine *old, const Machine *new) {
    machine_store(ctx, new);
    if (differs(old->jump.address, new->jump.address) || old->jump.port != new->jump.port)
        db_run(ctx, "update machines set jump_host_key = null where id = $1", PARAMS(DB_INT(old->id)));
    machine_pass_route_on(ctx, old->id);
    require_check(ctx, new);
    audit_record(ctx, 0, "machine.edit", old->name, changes_between(ctx->arena, old, new));
}

Machine *machine_edit(Context *ctx, const Machine *machine, const MachineRequest *request) {
    db_begin(ctx);
    Machine wanted = machine_request_check(ctx, request);
    wanted.id = machine->id;
    const Machine *old = !failed(ctx) && machine_check_unique(ctx, &wanted) ? machine_lock(ctx, machine->id) : NULL;
    if (old && old->node_id)
        check_fixed_fields(ctx, old, &wanted);
    if (old && !failed(ctx))
        store_edit(ctx, old, &wanted);
    return db_end(ctx) ? machine_get(ctx, machine->id) : NULL;
}

bool machine_begin_maintenance(Context *ctx, const Machine *machine, const char *reason) {
    if (!label_check(ctx, "reason", "Reason", reason, REASON_LIMIT))
        return false;
    db_begin(ctx);
    db_run(ctx, "update machines set maintenance_reason = $2 where id = $1", PARAMS(DB_INT(machine->id), reason));
    audit_record(ctx, 0, "machine.begin_maintenance", machine->name, reason);
    return db_end(ctx);
}

bool machine_end_maintenance(Context *ctx, const Machine *machine) {
    db_begin(ctx);
    if (db_change(ctx, "update machines set maintenance_reason = null where id = $1 and maintenance_reason is not null",
                  PARAMS(DB_INT(machine->id))))
        require_check(ctx, machine);
    else
        fail(ctx, ERROR_CONFLICT, "%s is not in maintenance.", machine->name);
    audit_record(ctx, 0, "machine.end_maintenance", machine->name, NULL);
    return db_end(ctx);
}

bool machine_vouch_clean(Context *ctx, const Machine *machine) {
    db_begin(ctx);
    const Machine *locked = machine_lock(ctx, machine->id);
    if (locked && locked->state != MACHINE_HELD)
        fail(ctx, ERROR_CONFLICT, "%s is not held for cleaning.", locked->name);
    if (!failed(ctx) && machine_mark_clean(ctx, machine->id))
        require_check(ctx, machine);
    return db_end(ctx);
}

bool machine_remove(Context *ctx, const Machine *machine) {
    db_begin(ctx);
    const Machine *locked = machine_lock(ctx, machine->id);
    if (locked && locked->node_id)
        fail(ctx, ERROR_CONFLICT, "%s cannot be removed while the cluster %s uses it.", locked->name, locked->cluster);
    db_run(ctx, "delete from machines where id = $1 and node_id is null", PARAMS(DB_INT(machine->id)));
    audit_record(ctx, 0, "machine.remove", machine->name, machine_hop_text(ctx->arena, &machine->ssh));
    return db_end(ctx);
}
