#include "model/nodes/login_host_keys.h"

#include "base/secret.h"
#include "db/db.h"
#include "model/machines/machine_check.h"

#define KEPT "login_host_keys where cluster_id = $1 and public_key is not null"

LoginHostKeys login_host_keys(Context *ctx, Id cluster_id) {
    Row row;
    Bytes keys;
    if (!db_find(ctx, "select * from " KEPT, PARAMS(DB_INT(cluster_id)), &row) ||
        !secret_open(ctx, row_text(row, "sealed_keys"), &keys))
        return (LoginHostKeys){0};
    return (LoginHostKeys){row_text(row, "public_key"),
                           text_words(ctx->arena, text_slice(ctx->arena, keys.data, keys.size))};
}

bool login_host_keys_are_kept(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from " KEPT, PARAMS(DB_INT(cluster_id)));
}

// The cluster is locked, so that no keys are stored for one that has just ended.
bool login_host_keys_store(Context *ctx, Id cluster_id, LoginHostKeys keys) {
    const char *sealed =
        keys.public_key ? secret_seal(ctx, bytes_of(text_join(ctx->arena, keys.private_keys, " "))) : NULL;
    return db_run(ctx,
                  "insert into login_host_keys as k (cluster_id, public_key, sealed_keys, tried_at)"
                  " select id, $2, $3, now() from clusters where id = $1 and terminated_at is null for share"
                  " on conflict (cluster_id) do update set tried_at = now(),"
                  " public_key = coalesce($2, k.public_key), sealed_keys = coalesce($3, k.sealed_keys)",
                  PARAMS(DB_INT(cluster_id), keys.public_key, sealed));
}

// A machine that is on its way to being the login node shows its own key at first, which must not replace the kept one.
NodeList login_nodes_with_unkept_keys(Context *ctx) {
    Rows rows = db_query(ctx,
                         "select n.* from clusters c join nodes n on n.cluster_id = c.id and n.is_login"
                         " join node_readings r on r.node_id = n.id and r.fault is null"
                         " left join login_host_keys k on k.cluster_id = c.id"
                         " where c.status = 'running' and (k.tried_at > now() - interval '5 minutes') is not true"
                         " and k.public_key is distinct from"
                         "  coalesce(n.ssh_route ->> 'lent_key', n.ssh_route ->> 'host_key')"
                         " and not exists (select from head_swaps where node_id = n.id and finished_at is null)",
                         NO_PARAMS);
    NodeList nodes = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &nodes) = (Node){.id = row_int(row, "id"),
                                                .cluster_id = row_int(row, "cluster_id"),
                                                .name = row_text(row, "name"),
                                                .roles = NODE_LOGIN,
                                                .ssh_route = row_text(row, "ssh_route")};
    return nodes;
}

bool login_host_key_lend(Context *ctx, Id machine_id, const char *public_key) {
    db_begin(ctx);
    bool is_lent = db_change(ctx,
                             "update machines m set lent_host_key = $2 where id = $1"
                             " and not exists (select from machines where jump_host_key = m.host_key)",
                             PARAMS(DB_INT(machine_id), public_key)) &&
                   machine_pass_route_on(ctx, machine_id);
    return db_end(ctx) && is_lent;
}
