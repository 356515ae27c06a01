#include "model/members/worker_ssh.h"

#include "base/buffer.h"
#include "base/secret.h"
#include "db/db.h"
#include "model/kit/sealed.h"

static const char *stored(Context *ctx, Id cluster_id, const char *column) {
    Row row;
    return db_find(ctx, "select * from workers_host_keys where cluster_id = $1", PARAMS(DB_INT(cluster_id)), &row)
               ? row_text(row, column)
               : NULL;
}

const char *workers_host_key(Context *ctx, Id cluster_id) {
    return sealed_to_text(ctx, stored(ctx, cluster_id, "sealed_key"));
}

const char *workers_host_key_fingerprint(Context *ctx, Id cluster_id) {
    return stored(ctx, cluster_id, "fingerprint");
}

// The cluster is locked, so that no key is stored for one that has just ended.
bool workers_host_key_store(Context *ctx, Id cluster_id, const char *fingerprint, const char *private_key) {
    return db_run(ctx,
                  "insert into workers_host_keys (cluster_id, fingerprint, sealed_key)"
                  " select id, $2, $3 from clusters where id = $1 and terminated_at is null for share"
                  " on conflict do nothing",
                  PARAMS(DB_INT(cluster_id), fingerprint, sealed_from_text(ctx, private_key)));
}

// known_hosts gets the key under a name that comes from the key, since another cluster may have had this one's name.
const char *ssh_config_as(Arena *arena, const Cluster *cluster, const char *login, const char *workers_fingerprint) {
    if (!cluster_ssh_command_as(arena, cluster, login))
        return NULL;
    Buffer config = {.arena = arena};
    buffer_format(&config, "Host %s\n    HostName %s\n    Port %d\n    User %s\n", cluster->name, cluster->ssh_host,
                  cluster->ssh_port, login);
    if (workers_fingerprint)
        buffer_format(&config,
                      "\nHost %s-worker-*\n    User %s\n    ProxyJump %s\n    HostKeyAlias %s-workers-%.8s\n"
                      "    HostKeyAlgorithms ecdsa-sha2-nistp" WORKERS_KEY_BITS "\n",
                      cluster->name, login, cluster->name, cluster->name,
                      secret_digest(arena, bytes_of(workers_fingerprint)));
    return buffer_text(&config);
}
