#include "model/machines/console_key.h"

#include "base/secret.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/machines/machine.h"

const char *console_key_public(Context *ctx) {
    Row row;
    return db_find(ctx, "select public_key from console_key", NO_PARAMS, &row) ? row_text(row, "public_key") : NULL;
}

bool console_key_read(Context *ctx, ConsoleKey *key) {
    Row row;
    if (!db_find(ctx, "select * from console_key", NO_PARAMS, &row))
        return fail(ctx, ERROR_NOT_FOUND, "The console has no key yet");
    *key = (ConsoleKey){.public_key = row_text(row, "public_key")};
    const char *old = row_text(row, "sealed_old_private_key");
    return secret_open(ctx, row_text(row, "sealed_private_key"), &key->private_key) &&
           (!old || secret_open(ctx, old, &key->old_private_key));
}

// Also for a database that is yet to be migrated.
bool console_key_private(Context *ctx, Bytes *key) {
    Row row;
    if (!db_find(ctx, "select sealed_private_key from console_key", NO_PARAMS, &row))
        return fail(ctx, ERROR_NOT_FOUND, "The console has no key yet");
    return secret_open(ctx, row_text(row, "sealed_private_key"), key);
}

bool console_key_store(Context *ctx, const char *public_key, Bytes private_key) {
    const char *sealed = secret_seal(ctx, private_key);
    return sealed &&
           db_run(ctx,
                  "insert into console_key (public_key, sealed_private_key) values ($1, $2) on conflict do nothing",
                  PARAMS(public_key, sealed));
}

bool console_key_replace(Context *ctx, const char *present, const char *public_key, Bytes private_key) {
    const char *sealed = secret_seal(ctx, private_key);
    db_begin(ctx);
    if (sealed &&
        db_change(ctx,
                  "update console_key set old_public_key = public_key, public_key = $2,"
                  " sealed_old_private_key = sealed_private_key, sealed_private_key = $3 where public_key = $1",
                  PARAMS(present, public_key, sealed)))
        audit_record(ctx, 0, "ssh-key.rotate", machine_key_fingerprint(ctx, public_key), "begun");
    return db_end(ctx);
}

const char *console_key_old_public(Context *ctx) {
    Row row;
    return db_find(ctx, "select old_public_key from console_key", NO_PARAMS, &row) ? row_text(row, "old_public_key")
                                                                                   : NULL;
}

bool console_key_forget_old(Context *ctx, size_t left) {
    db_begin(ctx);
    db_run(ctx, "update console_key set old_public_key = null, sealed_old_private_key = null", NO_PARAMS);
    audit_record(ctx, 0, "ssh-key.rotate", text_or(machine_key_fingerprint(ctx, console_key_public(ctx)), ""),
                 left ? text_format(ctx->arena, "ended with %zu not done", left) : "finished");
    return db_end(ctx);
}

NodeList console_key_local_nodes(Context *ctx) {
    Rows rows = db_query(ctx,
                         "select n.cluster_id, concat_ws('/', j.name, c.name, n.name) as name, n.ssh_route from nodes n"
                         " join clusters c on c.id = n.cluster_id join projects j on j.id = c.project_id"
                         " join plans p on p.id = c.plan_id join sites s on s.id = p.site_id"
                         " where s.provider = 'local' and n.ssh_route is not null order by n.cluster_id, n.id",
                         NO_PARAMS);
    NodeList nodes = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &nodes) = (Node){.cluster_id = row_int(row, "cluster_id"),
                                                .name = row_text(row, "name"),
                                                .ssh_route = row_text(row, "ssh_route")};
    return nodes;
}

TextList console_key_claims(Context *ctx) {
    return db_texts(ctx,
                    "select format('\"%s\" of %s (claim %s)', o.title, c.name, o.fence) from operations o"
                    " join clusters c on c.id = o.cluster_id where o.state = 'running' order by o.id",
                    NO_PARAMS);
}
