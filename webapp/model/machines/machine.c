#include "model/machines/machine.h"

#include <string.h>

#include "base/json.h"
#include "model/access/public_key.h"

#define FROM_MACHINES                                                                                                  \
    " from machines m join sites s on s.id = m.site_id left join plans p on p.id = m.plan_id"                          \
    " left join nodes n on n.id = m.node_id left join clusters c on c.id = n.cluster_id"
#define SELECT_MACHINES                                                                                                \
    "select m.*, machine_route(m) as route, s.name as site, p.name as plan, n.name as node, n.cluster_id,"             \
    " c.name as cluster, (select name from projects where id = c.project_id) as project,"                              \
    " (select kept_for <> '{}' from machine_keepers where machine_id = m.id) as is_kept,"                              \
    " array(select coalesce((select name from projects where id = tenant), '" MACHINE_UNKNOWN_PROJECT "')"             \
    "  from unnest(m.used_by) tenant order by 1) as tenants,"                                                          \
    " exists (select from operations where id = m.check_id and state in ('queued', 'running')) as checking" FROM_MACHINES
#define WHERE_FILTERED                                                                                                 \
    " where $1 in ('', m.state) and $2 in ('', s.name) and $3 in ('', coalesce(p.name, '" MACHINE_SERVICE "'))"        \
    " and concat_ws(' ', m.name, m.address, m.switch_label, m.gpu_model, c.name) ilike $4"

static const MachineStateInfo STATES[] = {
    [MACHINE_IN_USE] = {"in_use", "In use", "It serves a cluster"},
    [MACHINE_HELD] = {"held", "Held for cleaning", "It may still hold what its last cluster left"},
    [MACHINE_MAINTENANCE] = {"maintenance", "In maintenance", "No cluster gets it"},
    [MACHINE_UNACCEPTED] = {"unaccepted", "Key to accept", "Drover does not log in until the host key is accepted"},
    [MACHINE_UNCHECKED] = {"unchecked", "Not checked yet", "It waits for preflight"},
    [MACHINE_FAILING] = {"failing", "Failing preflight", "No cluster gets it until its errors are mended"},
    [MACHINE_FREE] = {"free", "Free", "No cluster is using it, and it has passed preflight"},
};

static const SortKey SORT_KEYS[] = {{"name", "m.name"}, {"site", "s.name"}, {"plan", "p.name"}, {"state", "m.state"}};

const MachineStateInfo *machine_state_info(MachineState state) {
    return &STATES[state];
}

// MACHINE_STATE_COUNT for an unknown name.
static MachineState state_named(const char *name) {
    MachineState state = 0;
    while (state < MACHINE_STATE_COUNT && !text_equal(STATES[state].name, name))
        state++;
    return state;
}

static MachineHardware hardware_from_row(Row row) {
    return (MachineHardware){
        .system_id = row_text(row, "system_id"),
        .hostname = row_text(row, "hostname"),
        .seen_address = row_text(row, "seen_address"),
        .console_address = row_text(row, "console_address"),
        .os_name = row_text(row, "os_name"),
        .os_release = row_text(row, "os_release"),
        .cpus = (int)row_int(row, "cpus"),
        .memory_mib = row_int(row, "memory_mib"),
        .gpus = (int)row_int_or(row, "gpus", -1),
        .gpu_model = row_text(row, "gpu_model"),
        .gpu_memory_mib = (int)row_int(row, "gpu_memory_mib"),
        .gpu_driver = row_text(row, "gpu_driver"),
        .rdma_devices = row_texts(row, "rdma_devices"),
        .gpu_direct = row_text(row, "gpu_direct"),
        .confines_jobs = row_bool(row, "confines_jobs"),
        .slurm_uid = row_int(row, "slurm_uid"),
    };
}

static FindingList findings_from_row(Context *ctx, Row row) {
    FindingList findings = {0};
    const json_t *stored = json_parse(ctx, bytes_of(row_text(row, "findings")));
    for (size_t i = 0; i < json_array_size(stored); i++) {
        const json_t *item = json_array_get(stored, i);
        *LIST_PUSH(ctx->arena, &findings) = (Finding){json_get_text(item, "check"), json_get_bool(item, "is_error"),
                                                      json_get_text(item, "fault"), json_get_text(item, "fix")};
    }
    return findings;
}

static Machine machine_from_row(Context *ctx, Row row) {
    return (Machine){
        .id = row_int(row, "id"),
        .name = row_text(row, "name"),
        .state = state_named(row_text(row, "state")),
        .site_id = row_int(row, "site_id"),
        .site = row_text(row, "site"),
        .plan_id = row_int(row, "plan_id"),
        .plan = text_or(row_text(row, "plan"), MACHINE_SERVICE),
        .switch_label = row_text(row, "switch_label"),
        .allow_console_host = row_bool(row, "allow_console_host"),
        .created_at = row_time(row, "created_at"),
        .ssh = {row_text(row, "address"), (int)row_int(row, "port"), row_text(row, "ssh_user"),
                row_text(row, "host_key"), row_text(row, "expected_fingerprint")},
        .jump = {row_text(row, "jump_address"), (int)row_int(row, "jump_port"), row_text(row, "jump_user"),
                 row_text(row, "jump_host_key"), row_text(row, "expected_jump_fingerprint")},
        .ssh_route = row_text(row, "route"),
        .node_address = row_text(row, "node_address"),
        .peer_address = text_or(row_text(row, "node_address"), row_text(row, "seen_address")),
        .offered_key = row_text(row, "offered_key"),
        .offered_by_jump = row_bool(row, "offered_by_jump"),
        .node_id = row_int(row, "node_id"),
        .node = row_text(row, "node"),
        .cluster_id = row_int(row, "cluster_id"),
        .cluster = row_text(row, "cluster"),
        .project = row_text(row, "project"),
        .maintenance_reason = row_text(row, "maintenance_reason"),
        .held_reason = row_text(row, "held_reason"),
        .used_by = row_texts(row, "tenants"),
        .is_kept = row_bool(row, "is_kept"),
        .revision = (int)row_int(row, "revision"),
        .checking = row_bool(row, "checking"),
        .checked_at = row_time(row, "checked_at"),
        .findings = findings_from_row(ctx, row),
        .discovered = !row_is_null(row, "confines_jobs"),
        .hardware = hardware_from_row(row),
    };
}

static MachineList machines_from_rows(Context *ctx, Rows rows) {
    MachineList machines = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &machines) = machine_from_row(ctx, row);
    return machines;
}

static MachineList read_machines(Context *ctx, const char *sql, DbParams params) {
    return machines_from_rows(ctx, db_query(ctx, sql, params));
}

static Machine *read_one(Context *ctx, const char *sql, DbParams params) {
    Machine *machine = read_machines(ctx, sql, params).items;
    if (!machine)
        fail(ctx, ERROR_NOT_FOUND, "There is no such machine");
    return machine;
}

Machine *machine_find(Context *ctx, const char *name) {
    return read_one(ctx, SELECT_MACHINES " where m.name = $1", PARAMS(name));
}

Machine *machine_get(Context *ctx, Id id) {
    return read_one(ctx, SELECT_MACHINES " where m.id = $1", PARAMS(DB_INT(id)));
}

Machine *machine_lock(Context *ctx, Id id) {
    db_exists(ctx, "select from machines where id = $1 for update", PARAMS(DB_INT(id)));
    return machine_get(ctx, id);
}

MachineList machine_list(Context *ctx, MachineFilter filter, const Listing *listing, int64_t *total) {
    if (!text_is_empty(filter.state) && state_named(filter.state) == MACHINE_STATE_COUNT)
        fail_field(ctx, "state", "A state is one of: free, in_use, maintenance, held, unaccepted, unchecked, failing");
    DbParams params = PARAMS(text_or(filter.state, ""), text_or(filter.site, ""), text_or(filter.plan, ""),
                             db_containing(ctx->arena, text_or(listing->search, "")));
    const char *order = listing_order(ctx, listing, SORT_KEYS, COUNT_OF(SORT_KEYS), "m.name", "m.name");
    const char *sql = text_format(ctx->arena, "%s%s", SELECT_MACHINES WHERE_FILTERED, order);
    const char *count_sql = "select count(*)" FROM_MACHINES WHERE_FILTERED;
    return machines_from_rows(ctx, listing_query_counted(ctx, listing, count_sql, sql, params, total));
}

MachineList machines_all(Context *ctx) {
    return read_machines(ctx, SELECT_MACHINES " order by m.name", NO_PARAMS);
}

MachineList machines_of_cluster(Context *ctx, Id cluster_id) {
    return read_machines(ctx, SELECT_MACHINES " where n.cluster_id = $1 order by n.id", PARAMS(DB_INT(cluster_id)));
}

Machine *machine_of_node(Context *ctx, Id node_id) {
    return read_machines(ctx, SELECT_MACHINES " where m.node_id = $1", PARAMS(DB_INT(node_id))).items;
}

MachineList machines_of_check(Context *ctx, Id operation_id) {
    return read_machines(ctx, SELECT_MACHINES " where m.check_id = $1 order by m.id", PARAMS(DB_INT(operation_id)));
}

MachineList machines_offering_keys(Context *ctx) {
    return read_machines(ctx, SELECT_MACHINES " where m.offered_key is not null order by m.name", NO_PARAMS);
}

MachineList machines_that_missed_release(Context *ctx) {
    return read_machines(ctx,
                         SELECT_MACHINES " where m.state = 'held' and m.maintenance_reason is null"
                                         " and m.missed_release_at < now() - interval '5 minutes' and not exists ("
                                         "  select from restores where settled_at > m.missed_release_at)",
                         NO_PARAMS);
}

const char *machine_hop_text(Arena *arena, const MachineHop *hop) {
    if (!hop->address)
        return NULL;
    if (strchr(hop->address, ':'))
        return text_format(arena, "%s@[%s]:%d", hop->user, hop->address, hop->port);
    return text_format(arena, "%s@%s:%d", hop->user, hop->address, hop->port);
}

int machine_slurm_uid(const Machine *controller) {
    return controller && controller->hardware.slurm_uid ? (int)controller->hardware.slurm_uid : MACHINE_USUAL_SLURM_UID;
}

const char *machine_key_fingerprint(Context *ctx, const char *host_key) {
    Context quiet = {.arena = ctx->arena};
    PublicKey key;
    return host_key && public_key_parse(&quiet, "host_key", host_key, &key) ? key.fingerprint : NULL;
}
