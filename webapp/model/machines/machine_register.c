#include "model/machines/machine_register.h"

#include <inttypes.h>
#include <string.h>

#include "base/csv.h"
#include "model/access/audit.h"
#include "model/kit/preview.h"
#include "model/machines/machine_check.h"
#include "model/machines/machine_tenants.h"
#include "model/machines/machine_use.h"
#include "slurm/hostlist.h"

enum {
    FAULT_LIMIT = 20
};

#define REGISTERED_COLUMNS                                                                                             \
    "(name, site_id, plan_id, address, port, ssh_user, jump_address, jump_port, jump_user, node_address,"              \
    " switch_label, allow_console_host, expected_fingerprint, expected_jump_fingerprint"
#define REGISTERED_VALUES "($2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15"

// A heading that could be either of address and name means the name, and stands in for a missing address.
static const CsvColumn COLUMNS[] = {
    [MACHINE_FIELD_ADDRESS] = {"address|ssh address|ip|ip address|addr|ssh host|hostlist|fqdn", false},
    [MACHINE_FIELD_NAME] = {"name|host|hostname|machine|machine name|node|node name|server", false},
    [MACHINE_FIELD_PORT] = {"port|ssh port", false},
    [MACHINE_FIELD_USER] = {"user|ssh user|user name|login", false},
    [MACHINE_FIELD_JUMP_HOST] = {"jump host|jump|bastion|bastion host|proxy jump", false},
    [MACHINE_FIELD_SITE] = {"site|site name", false},
    [MACHINE_FIELD_PLAN] = {"plan|plan name", false},
    [MACHINE_FIELD_SWITCH] = {"switch|switch label|leaf|leaf switch", false},
    [MACHINE_FIELD_NODE_ADDRESS] = {"node address|node ip|internal address|internal ip|private ip|cluster address",
                                    false},
    [MACHINE_FIELD_FINGERPRINT] = {"fingerprint|host key|host key fingerprint|ssh fingerprint", false},
    [MACHINE_FIELD_JUMP_FINGERPRINT] = {"jump fingerprint|jump host fingerprint|jump host key", false},
};

static bool has_same_route(const Machine *left, const Machine *right) {
    return text_equal(left->ssh.address, right->ssh.address) && left->ssh.port == right->ssh.port &&
           left->jump.port == right->jump.port &&
           text_equal(text_or(left->jump.address, ""), text_or(right->jump.address, ""));
}

// Fails the fields "name" and "address" where another machine has them, and keeps it so until the transaction ends.
static bool machine_check_unique(Context *ctx, const Machine *machine) {
    Row row;
    db_lock(ctx, "machine names");
    if (db_find(ctx,
                "select name from machines where id <> $1 and address = $2 and port = $3"
                " and coalesce(jump_address, '') = $4 and coalesce(jump_port, 0) = $5",
                PARAMS(DB_INT(machine->id), machine->ssh.address, DB_INT(machine->ssh.port),
                       text_or(machine->jump.address, ""), DB_INT(machine->jump.port)),
                &row))
        return fail_field(ctx, "address", "%s is registered already, as %s", machine->ssh.address,
                          row_text(row, "name"));
    if (db_exists(ctx, "select from machines where id <> $1 and name = $2", PARAMS(DB_INT(machine->id), machine->name)))
        return fail_field(ctx, "name", "There is already a machine named %s", machine->name);
    return !failed(ctx);
}

// Writes what an operator says about a machine to the row of its id, or to a new one where that is 0. Gives the id.
static Id machine_store(Context *ctx, const Machine *machine) {
    const char *sql = machine->id ? "update machines set " REGISTERED_COLUMNS ") = " REGISTERED_VALUES
                                    ") where id = $1 returning id"
                                  : "insert into machines " REGISTERED_COLUMNS ", created_at) values " REGISTERED_VALUES
                                    ", $1) returning id";
    return db_int(ctx, sql,
                  PARAMS(machine->id ? DB_INT(machine->id) : DB_TIME(ctx->now), machine->name, DB_INT(machine->site_id),
                         DB_ID(machine->plan_id), machine->ssh.address, DB_INT(machine->ssh.port), machine->ssh.user,
                         machine->jump.address, DB_ID(machine->jump.port), machine->jump.user, machine->node_address,
                         machine->switch_label, DB_BOOL(machine->allow_console_host), machine->ssh.expected_fingerprint,
                         machine->jump.expected_fingerprint));
}

static void add_machine(Context *ctx, const MachineRequest *request, MachineList *machines) {
    Machine machine = machine_request_check(ctx, request);
    if (failed(ctx) || !machine_check_unique(ctx, &machine))
        return;
    for (size_t i = 0; i < machines->count && !failed(ctx); i++) {
        if (has_same_route(&machines->items[i], &machine))
            fail_field(ctx, "address", "%s is listed twice", machine.ssh.address);
        else if (text_equal(machines->items[i].name, machine.name))
            fail_field(ctx, "name", "The name %s is listed twice", machine.name);
    }
    if (machines->count == REGISTER_LIMIT)
        fail_field(ctx, "address", "Register at most %d machines at a time", REGISTER_LIMIT);
    if (!failed(ctx))
        *LIST_PUSH(ctx->arena, machines) = machine;
}

static TextList expand(Context *ctx, const MachineRequest *request, MachineField field) {
    const char *text = text_or(request->values[field], "");
    const char *bracket = strchr(text, '[');
    TextList names = {0};
    if (bracket && strcspn(bracket, ":") < strcspn(bracket, "]")) // an IPv6 address
        text_list_add(ctx->arena, &names, text);
    else
        hostlist_expand(ctx, MACHINE_FIELD_NAMES[field], text, REGISTER_LIMIT, &names);
    return names;
}

static TextList expand_alongside(Context *ctx, const MachineRequest *request, MachineField field, size_t count) {
    TextList names = expand(ctx, request, field);
    if (count && names.count && names.count != count)
        fail_field(ctx, MACHINE_FIELD_NAMES[field], "The %s gives %s for %s. Leave it empty, or give one for each",
                   field == MACHINE_FIELD_NAME ? "name" : "node address",
                   text_count(ctx->arena, (int64_t)names.count, "value"),
                   text_count(ctx->arena, (int64_t)count, "machine"));
    return names;
}

static void add_machines(Context *ctx, const MachineRequest *request, MachineList *machines) {
    TextList addresses = expand(ctx, request, MACHINE_FIELD_ADDRESS);
    TextList names = expand_alongside(ctx, request, MACHINE_FIELD_NAME, addresses.count);
    TextList node_addresses = expand_alongside(ctx, request, MACHINE_FIELD_NODE_ADDRESS, addresses.count);
    if (addresses.count > 1 && !text_is_empty(request->values[MACHINE_FIELD_FINGERPRINT]))
        fail_field(ctx, "fingerprint", "Each machine has its own host key. Leave this empty, and accept the keys next");
    for (size_t i = 0; (i == 0 || i < addresses.count) && !failed(ctx); i++) {
        MachineRequest one = *request;
        one.values[MACHINE_FIELD_ADDRESS] = addresses.count ? addresses.items[i] : NULL;
        one.values[MACHINE_FIELD_NAME] = names.count ? names.items[i] : NULL;
        one.values[MACHINE_FIELD_NODE_ADDRESS] = node_addresses.count ? node_addresses.items[i] : NULL;
        add_machine(ctx, &one, machines);
    }
}

static void store_all(Context *ctx, MachineList machines) {
    TextList ids = {0};
    FOR_EACH (machine, machines) {
        machine->id = machine_store(ctx, machine);
        text_list_format(ctx->arena, &ids, "%" PRId64, machine->id);
        audit_record(ctx, 0, "machine.register", machine->name,
                     text_format(ctx->arena, "%s, %s at %s%s", machine_hop_text(ctx->arena, &machine->ssh),
                                 machine->plan, machine->site,
                                 machine->allow_console_host ? ", may be the console's host" : ""));
    }
    machines_queue_check(ctx, ids);
}

Registration machines_register(Context *ctx, const MachineRequest *request) {
    Registration registration = {0};
    db_begin(ctx);
    if (!failed(ctx))
        add_machines(ctx, request, &registration.machines);
    if (!failed(ctx))
        store_all(ctx, registration.machines);
    return db_end(ctx) ? registration : (Registration){0};
}

static MachineRequest request_of_row(const CsvRow *row, const MachineRequest *defaults, bool has_addresses) {
    MachineRequest request = {0};
    for (MachineField field = 0; field < MACHINE_FIELD_COUNT; field++)
        request.values[field] = text_or(row->cells[field], defaults->values[field]);
    if (!has_addresses) {
        request.values[MACHINE_FIELD_ADDRESS] = request.values[MACHINE_FIELD_NAME];
        request.values[MACHINE_FIELD_NAME] = NULL;
    }
    return request;
}

static void add_rows(Context *ctx, const CsvTable *table, const MachineRequest *defaults, MachineList *machines) {
    bool has_addresses = false;
    FOR_EACH (row, table->rows)
        has_addresses = has_addresses || *row->cells[MACHINE_FIELD_ADDRESS];
    TextList faults = {0};
    for (size_t i = 0; i < table->rows.count && faults.count < FAULT_LIMIT; i++) {
        MachineRequest request = request_of_row(&table->rows.items[i], defaults, has_addresses);
        add_machines(ctx, &request, machines);
        if (failed_fatally(ctx))
            return;
        Error error = error_take(ctx);
        FOR_EACH (field, error.fields)
            text_list_format(ctx->arena, &faults, "Line %d, %s: %s.", table->rows.items[i].line, field->field,
                             field->message);
    }
    if (faults.count)
        fail_field(ctx, "file", "%s", text_join(ctx->arena, faults, "\n"));
}

static void show(Context *ctx, MachineList machines) {
    Buffer facts = {.arena = ctx->arena};
    FOR_EACH (machine, machines) {
        MachineRequest stored = machine_request_of(ctx->arena, machine);
        for (MachineField field = 0; field < MACHINE_FIELD_COUNT; field++)
            buffer_format(&facts, "%s\t", text_or(stored.values[field], ""));
    }
    preview_show(ctx, buffer_text(&facts));
}

Registration machines_import(Context *ctx, Bytes file, const MachineRequest *defaults, bool preview) {
    CsvTable table;
    if (failed(ctx) || !csv_read(ctx, "file", file, COLUMNS, COUNT_OF(COLUMNS), REGISTER_LIMIT, &table))
        return (Registration){0};
    Registration registration = {.ignored_columns = table.ignored};
    db_begin(ctx);
    add_rows(ctx, &table, defaults, &registration.machines);
    if (!failed(ctx))
        show(ctx, registration.machines);
    if (!preview && preview_confirm(ctx))
        store_all(ctx, registration.machines);
    return db_end(ctx) || preview_is_outdated(ctx) ? registration : (Registration){0};
}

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
            text_list_format(arena, &changes, "%s: %s", MACHINE_FIELD_NAMES[field],
                             text_or(after.values[field], "none"));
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

bool machine_vouch_reimaged(Context *ctx, const Machine *machine) {
    db_begin(ctx);
    const Machine *locked = machine_lock(ctx, machine->id);
    if (locked && locked->node_id)
        fail(ctx, ERROR_CONFLICT, "The cluster %s/%s is using %s.", locked->project, locked->cluster, locked->name);
    else if (locked && !locked->used_by.count)
        fail(ctx, ERROR_CONFLICT, "No project has used %s since it was registered or last reimaged.", locked->name);
    if (locked && !failed(ctx)) {
        tenants_forget(ctx, locked->id);
        audit_record(ctx, 0, "machine.mark_reimaged", locked->name, text_join(ctx->arena, locked->used_by, ", "));
        if (locked->state == MACHINE_HELD)
            machine_vouch_clean(ctx, locked);
        else
            machine_queue_check(ctx, locked->id);
    }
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
