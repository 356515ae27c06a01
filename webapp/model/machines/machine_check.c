#include "model/machines/machine_check.h"

#include <inttypes.h>
#include <string.h>

#include "base/json.h"
#include "model/access/audit.h"
#include "model/kit/name.h"
#include "model/operations/operation.h"

enum {
    DIGEST_LENGTH = 43
};

bool machines_queue_check(Context *ctx, TextList ids) {
    db_begin(ctx);
    Id check = operation_queue(ctx, &(OperationRequest){.kind = "preflight", .title = "Check machines"});
    db_run(ctx, "update machines set check_id = $2, revision = revision + 1 where id = any($1)",
           PARAMS(db_array(ctx->arena, ids), DB_ID(check)));
    return db_end(ctx);
}

bool machine_queue_check(Context *ctx, Id id) {
    TextList ids = {0};
    text_list_format(ctx->arena, &ids, "%" PRId64, id);
    return machines_queue_check(ctx, ids);
}

bool machine_check_again(Context *ctx, const Machine *machine) {
    db_begin(ctx);
    machine_queue_check(ctx, machine->id);
    audit_record(ctx, 0, "machine.check", machine->name, NULL);
    return db_end(ctx);
}

bool machine_suspect_key(Context *ctx, Id node_id, bool in_doubt) {
    const Machine *machine = machine_of_node(ctx, node_id);
    if (!machine || machine->offered_key || machine->checking ||
        (in_doubt && machine->checked_at > clock_now() - 5 * (Time)MINUTE_MS))
        return !failed(ctx);
    return machine_queue_check(ctx, machine->id);
}

static void record_hardware(Context *ctx, Id id, const MachineHardware *found) {
    db_run(ctx,
           "update machines set system_id = $2, hostname = $3, seen_address = $4, console_address = $5, os_name = $6,"
           " os_release = $7, cpus = $8, memory_mib = $9, gpus = nullif($10, -1), gpu_model = $11,"
           " gpu_memory_mib = $12, gpu_driver = $13, rdma_devices = $14, confines_jobs = $15,"
           " gpu_direct = $16, slurm_uid = $17 where id = $1",
           PARAMS(DB_INT(id), found->system_id, found->hostname, found->seen_address, found->console_address,
                  found->os_name, found->os_release, DB_ID(found->cpus), DB_ID(found->memory_mib), DB_INT(found->gpus),
                  found->gpu_model, DB_ID(found->gpu_memory_mib), found->gpu_driver,
                  db_array(ctx->arena, found->rdma_devices), DB_BOOL(found->confines_jobs), found->gpu_direct,
                  DB_ID(found->slurm_uid)));
}

bool machine_record_check(Context *ctx, const Machine *machine) {
    json_t *findings = json_keep(ctx->arena, json_array());
    bool passed = true;
    FOR_EACH (finding, machine->findings) {
        passed = passed && !finding->is_error;
        json_array_append_new(findings,
                              json_pack("{s:s, s:b, s:o, s:o}", "check", finding->check, "is_error", finding->is_error,
                                        "fault", json_text(finding->fault), "fix", json_text(finding->fix)));
    }
    db_begin(ctx);
    if (db_change(ctx,
                  "update machines set findings = $3, passed = $4, offered_key = $5, offered_by_jump = $6,"
                  " checked_at = now() where id = $1 and revision = $2",
                  PARAMS(DB_INT(machine->id), DB_INT(machine->revision), json_print(ctx->arena, findings),
                         DB_BOOL(passed), machine->offered_key, DB_BOOL(machine->offered_by_jump))) &&
        machine->discovered)
        record_hardware(ctx, machine->id, &machine->hardware);
    return db_end(ctx);
}

bool machine_pass_route_on(Context *ctx, Id id) {
    return db_run(ctx,
                  "update nodes n set ssh_route = machine_route(m) from machines m"
                  " where m.id = $1 and n.id = m.node_id and n.ssh_route is not null",
                  PARAMS(DB_INT(id)));
}

static void pin_offered_key(Context *ctx, const Machine *machine) {
    const char *fingerprint = machine_key_fingerprint(ctx, machine->offered_key);
    db_run(ctx,
           machine->offered_by_jump
               ? "update machines set jump_host_key = $2, expected_jump_fingerprint = null where id = $1"
               : "update machines set host_key = $2, lent_host_key = null, expected_fingerprint = null where id = $1",
           PARAMS(DB_INT(machine->id), machine->offered_key));
    db_run(ctx, "update machines set offered_key = null, passed = null, findings = '[]' where id = $1",
           PARAMS(DB_INT(machine->id)));
    machine_pass_route_on(ctx, machine->id);
    if (!machine->offered_by_jump)
        db_run(ctx,
               "update clusters set host_key_fingerprint = $2 where host_key_fingerprint is not null"
               " and id = (select cluster_id from nodes where id = $1 and is_login)",
               PARAMS(DB_INT(machine->node_id), fingerprint));
    audit_record(ctx, 0, machine->offered_by_jump ? "machine.accept_jump_key" : "machine.accept_key", machine->name,
                 fingerprint);
}

Machine *machine_pin_expected_key(Context *ctx, const Machine *machine) {
    db_begin(ctx);
    bool unchanged = db_exists(ctx, "select from machines where id = $1 and revision = $2 for update",
                               PARAMS(DB_INT(machine->id), DB_INT(machine->revision)));
    if (unchanged)
        pin_offered_key(ctx, machine);
    Machine *pinned = unchanged ? machine_get(ctx, machine->id) : NULL;
    return db_end(ctx) ? pinned : NULL;
}

const char *machine_twin(Context *ctx, const Machine *machine) {
    Row row;
    return db_find(ctx,
                   "select name from machines where (host_key = $3 or system_id = $4)"
                   " and (node_id is null, id) < ($2, $1) and id <> $1 order by id limit 1",
                   PARAMS(DB_INT(machine->id), DB_BOOL(!machine->node_id), machine->ssh.host_key,
                          machine->hardware.system_id),
                   &row)
               ? row_text(row, "name")
               : NULL;
}

const char *fingerprint_parse(Context *ctx, const char *field, const char *text) {
    const char *marked = strcasestr(text_or(text, ""), "SHA256:");
    const char *digest = marked ? marked + strlen("SHA256:") : text_or(text, "");
    if (strspn(digest, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/") == DIGEST_LENGTH)
        return text_format(ctx->arena, "SHA256:%.*s", DIGEST_LENGTH, digest);
    fail_field(ctx, field,
               "A fingerprint is SHA256: and 43 characters, as `ssh-keygen -lf /etc/ssh/ssh_host_ed25519_key.pub` "
               "prints it on the machine");
    return NULL;
}

// Locks the machine, and checks that the key on offer is still the one whose fingerprint the operator has seen.
static const Machine *lock_offering(Context *ctx, const KeyAcceptance *acceptance) {
    // Pinning a key also writes to the machine's cluster. That is locked first, as everywhere, to avoid a deadlock.
    db_exists(ctx,
              "select from clusters where id = (select n.cluster_id from machines m join nodes n on n.id = m.node_id"
              " where m.name = $1) for no key update",
              PARAMS(acceptance->machine));
    Id id = db_int(ctx, "select id from machines where name = $1 for update", PARAMS(acceptance->machine));
    const Machine *machine = id ? machine_get(ctx, id) : NULL;
    const char *fingerprint = fingerprint_parse(ctx, "fingerprint", acceptance->fingerprint);
    if (!machine)
        fail_field(ctx, "machine", "There is no machine named %s", name_quote(ctx->arena, acceptance->machine));
    else if (!machine->offered_key)
        fail(ctx, ERROR_CONFLICT, "%s offers no host key that waits to be accepted.", machine->name);
    else if (fingerprint && !text_equal(fingerprint, machine_key_fingerprint(ctx, machine->offered_key)))
        fail_field(ctx, "fingerprint", "%s offers the key %s, not %s. Nothing was accepted", machine->name,
                   machine_key_fingerprint(ctx, machine->offered_key), fingerprint);
    return failed(ctx) ? NULL : machine;
}

bool machines_accept_keys(Context *ctx, const KeyAcceptance *acceptances, size_t count) {
    if (!count)
        return fail_field(ctx, "fingerprint", "Choose at least one key to accept");
    TextList ids = {0};
    db_begin(ctx);
    for (size_t i = 0; i < count && !failed(ctx); i++) {
        const Machine *machine = lock_offering(ctx, &acceptances[i]);
        if (!machine)
            break;
        pin_offered_key(ctx, machine);
        text_list_format(ctx->arena, &ids, "%" PRId64, machine->id);
    }
    if (!failed(ctx))
        machines_queue_check(ctx, ids);
    return db_end(ctx);
}
