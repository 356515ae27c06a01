#include "model/clusters/provisioning.h"

#include "base/secret.h"
#include "db/db.h"
#include "model/catalog/image.h"

bool provisioning_munge_key(Context *ctx, Id cluster_id, Bytes *key) {
    Row row;
    if (!db_find(ctx, "select sealed_munge_key from clusters where id = $1 and sealed_munge_key is not null",
                 PARAMS(DB_INT(cluster_id)), &row))
        return fail(ctx, ERROR_CONFLICT, "The cluster has ended, and its munge key is gone");
    return secret_open(ctx, row_text(row, "sealed_munge_key"), key);
}

bool provisioning_sources(Context *ctx, Id cluster_id, TextList *console, TextList *gateway) {
    *console = db_texts(ctx, "select unnest(console_sources) from clusters where id = $1", PARAMS(DB_INT(cluster_id)));
    *gateway = db_texts(ctx, "select unnest(gateway_sources) from clusters where id = $1", PARAMS(DB_INT(cluster_id)));
    return !failed(ctx);
}

bool provisioning_set_sources(Context *ctx, Id cluster_id, TextList console, TextList gateway) {
    return db_run(ctx, "update clusters set console_sources = $2, gateway_sources = $3 where id = $1",
                  PARAMS(DB_INT(cluster_id), db_array(ctx->arena, console), db_array(ctx->arena, gateway)));
}

bool provisioning_set_endpoint(Context *ctx, Id cluster_id, const char *host, int port, const char *fingerprint) {
    return db_run(ctx, "update clusters set ssh_host = $2, ssh_port = $3, host_key_fingerprint = $4 where id = $1",
                  PARAMS(DB_INT(cluster_id), host, DB_INT(port), fingerprint));
}

bool provisioning_set_versions(Context *ctx, Id cluster_id, FoundVersions versions) {
    return db_run(ctx,
                  "update clusters set found_slurm = coalesce($2, found_slurm),"
                  " found_driver = coalesce($3, found_driver), found_cuda = coalesce($4, found_cuda),"
                  " found_nccl = coalesce($5, found_nccl) where id = $1",
                  PARAMS(DB_INT(cluster_id), versions.slurm, versions.driver, versions.cuda, versions.nccl));
}

bool provisioning_set_machine(Context *ctx, Id node_id, const char *address, const char *ssh_route) {
    return db_run(ctx, "update nodes set address = host($2::inet), ssh_route = $3 where id = $1",
                  PARAMS(DB_INT(node_id), address, ssh_route));
}

NodeFacts provisioning_node_facts(Context *ctx, Id node_id) {
    Row row;
    if (!db_find(ctx, "select hostname, hardware from nodes where id = $1", PARAMS(DB_INT(node_id)), &row))
        return (NodeFacts){0};
    return (NodeFacts){.hostname = row_text(row, "hostname"), .hardware = row_text(row, "hardware")};
}

bool provisioning_set_node_facts(Context *ctx, Id node_id, NodeFacts facts) {
    return db_run(ctx, "update nodes set hostname = $2, hardware = $3 where id = $1",
                  PARAMS(DB_INT(node_id), facts.hostname, facts.hardware));
}

JobDefaults provisioning_job_defaults(Context *ctx, Id cluster_id) {
    Row row;
    if (!db_find(ctx, "select memory_per_cpu, cpus_per_gpu from clusters where id = $1 and memory_per_cpu is not null",
                 PARAMS(DB_INT(cluster_id)), &row))
        return (JobDefaults){0};
    return (JobDefaults){row_int(row, "memory_per_cpu"), row_int(row, "cpus_per_gpu")};
}

bool provisioning_set_job_defaults(Context *ctx, Id cluster_id, JobDefaults defaults) {
    return db_run(ctx, "update clusters set memory_per_cpu = $2, cpus_per_gpu = $3 where id = $1",
                  PARAMS(DB_INT(cluster_id), DB_INT(defaults.memory_per_cpu), DB_INT(defaults.cpus_per_gpu)));
}

bool provisioning_set_joined(Context *ctx, Id node_id) {
    if (db_change(ctx, "update nodes set joined_at = now() where id = $1 and joined_at is null",
                  PARAMS(DB_INT(node_id))))
        image_note_worked(ctx, node_id);
    return !failed_fatally(ctx);
}

bool provisioning_forget_joins(Context *ctx, Id cluster_id) {
    return db_run(ctx, "update nodes set joined_at = null where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
}

NodeDevices provisioning_devices(Context *ctx, Id node_id) {
    Row row;
    if (!db_find(ctx, "select other_addresses, gpu_numbers from nodes where id = $1", PARAMS(DB_INT(node_id)), &row))
        return (NodeDevices){0};
    return (NodeDevices){row_texts(row, "other_addresses"), row_texts(row, "gpu_numbers")};
}

// An attached address may pass to another cluster, so no firewall may take it for one of this cluster's nodes.
bool provisioning_set_devices(Context *ctx, Id node_id, NodeDevices devices) {
    return db_run(
        ctx,
        "update nodes set gpu_numbers = $3, other_addresses = array(select own from unnest($2::inet[]) own"
        "  where host(own)::inet not in (select address from addresses)) where id = $1",
        PARAMS(DB_INT(node_id), db_array(ctx->arena, devices.addresses), db_array(ctx->arena, devices.gpu_numbers)));
}

TextList provisioning_peer_addresses(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select distinct host(peer) from nodes, unnest(other_addresses || address::inet) peer"
                    " where cluster_id = $1 and released_at is null and peer is not null order by 1",
                    PARAMS(DB_INT(cluster_id)));
}

Confinement provisioning_confinement(Context *ctx, Id cluster_id) {
    Row row;
    if (!db_find(ctx, "select confines_jobs from clusters where id = $1 and confines_jobs is not null",
                 PARAMS(DB_INT(cluster_id)), &row))
        return CONFINEMENT_UNKNOWN;
    return row_bool(row, "confines_jobs") ? CONFINEMENT_CGROUPS : CONFINEMENT_NONE;
}

bool provisioning_set_confinement(Context *ctx, Id cluster_id, bool confines_jobs) {
    return db_run(ctx, "update clusters set confines_jobs = $2 where id = $1",
                  PARAMS(DB_INT(cluster_id), DB_BOOL(confines_jobs)));
}

bool provisioning_is_on_pool(Context *ctx, Id cluster_id) {
    return db_exists(ctx,
                     "select from clusters c join plans p on p.id = c.plan_id join sites s on s.id = p.site_id"
                     " where c.id = $1 and s.provider = 'pool'",
                     PARAMS(DB_INT(cluster_id)));
}

bool provisioning_is_retried_creation(Context *ctx, Id operation_id) {
    return db_exists(ctx,
                     "select from operations o join operations earlier using (cluster_id, kind)"
                     " where o.id = $1 and kind = 'create' and earlier.id < o.id",
                     PARAMS(DB_INT(operation_id)));
}
