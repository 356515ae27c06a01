#include "model/access/ssh_key.h"

#include <string.h>

#include "model/access/audit.h"
#include "model/access/public_key.h"
#include "model/clusters/cluster.h"
#include "model/kit/name.h"

#define SELECT_KEYS                                                                                                     \
    "select k.*, u.name as owner, array(select c.name from cluster_ssh_keys ck join clusters c on c.id = ck.cluster_id" \
    "  where ck.key_id = k.id and c.status not in ('terminated', 'deleted') order by c.name) as clusters"               \
    " from ssh_keys k join users u on u.id = k.owner_id"

static SshKeyList read_keys(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    SshKeyList keys = {0};
    FOR_EACH_ROW (row, rows) {
        const char *line = row_text(row, "public_key");
        *LIST_PUSH(ctx->arena, &keys) = (SshKey){
            .id = row_int(row, "id"),
            .name = row_text(row, "name"),
            .type = text_slice(ctx->arena, line, strcspn(line, " ")),
            .public_key = line,
            .fingerprint = row_text(row, "fingerprint"),
            .owner_id = row_int(row, "owner_id"),
            .owner = row_text(row, "owner"),
            .created_at = row_time(row, "created_at"),
            .clusters = row_texts(row, "clusters"),
        };
    }
    return keys;
}

SshKey *ssh_key_find(Context *ctx, Id project_id, Id id) {
    SshKeyList keys =
        read_keys(ctx, SELECT_KEYS " where k.project_id = $1 and k.id = $2", PARAMS(DB_INT(project_id), DB_INT(id)));
    if (!keys.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such SSH key in this project");
    return keys.items;
}

SshKeyList ssh_key_list(Context *ctx, Id project_id) {
    return read_keys(ctx, SELECT_KEYS " where k.project_id = $1 order by k.name", PARAMS(DB_INT(project_id)));
}

SshKeyList ssh_keys_of_cluster(Context *ctx, Id cluster_id) {
    return read_keys(
        ctx, SELECT_KEYS " where k.id in (select key_id from cluster_ssh_keys where cluster_id = $1) order by k.name",
        PARAMS(DB_INT(cluster_id)));
}

static void check_room(Context *ctx, Id project_id) {
    if (db_int(ctx, "select count(*) from ssh_keys where project_id = $1 and owner_id = $2",
               PARAMS(DB_INT(project_id), DB_INT(ctx->actor.user_id))) >= SSH_KEY_LIMIT)
        fail_field(ctx, "public_key", "A person may have at most %d keys in a project. Delete one first",
                   SSH_KEY_LIMIT);
}

static void refuse_twins(Context *ctx, Id project_id, const char *name, const PublicKey *key) {
    db_lock(ctx, text_format(ctx->arena, "ssh keys of %s", DB_INT(project_id)));
    if (db_exists(ctx, "select from ssh_keys where project_id = $1 and name = $2", PARAMS(DB_INT(project_id), name)))
        fail_field(ctx, "name", "This project already has a key named %s", name);
    TextList twins = db_texts(ctx, "select name from ssh_keys where project_id = $1 and fingerprint = $2",
                              PARAMS(DB_INT(project_id), key->fingerprint));
    if (twins.count)
        fail_field(ctx, "public_key", "This project already has this key, under the name %s", twins.items[0]);
}

SshKey *ssh_key_add(Context *ctx, const Project *project, const char *name, const char *public_key) {
    PublicKey key;
    if (public_key_is_private(name))
        fail_field(ctx, "name", "This is a private key. It was not stored; keep it to yourself");
    label_check(ctx, "name", "Key name", name, LABEL_LIMIT);
    if (!public_key_parse(ctx, "public_key", public_key, &key) || failed(ctx))
        return NULL;

    db_begin(ctx);
    refuse_twins(ctx, project->id, name, &key);
    check_room(ctx, project->id);
    Id id = 0;
    if (!failed(ctx)) {
        id = db_int(ctx,
                    "insert into ssh_keys (project_id, owner_id, name, public_key, fingerprint, created_at)"
                    " values ($1, $2, $3, $4, $5, $6) returning id",
                    PARAMS(DB_INT(project->id), DB_INT(ctx->actor.user_id), name, key.line, key.fingerprint,
                           DB_TIME(ctx->now)));
        audit_record(ctx, project->id, "ssh_key.add", name, key.fingerprint);
    }
    return db_end(ctx) ? ssh_key_find(ctx, project->id, id) : NULL;
}

bool ssh_key_is_manageable(const Context *ctx, const Project *project, const SshKey *key) {
    return project->role >= (key->owner_id == ctx->actor.user_id ? ROLE_RESEARCHER : ROLE_ADMIN);
}

bool ssh_key_delete(Context *ctx, const Project *project, const SshKey *key) {
    if (!ssh_key_is_manageable(ctx, project, key))
        return fail(ctx, ERROR_FORBIDDEN, "Only its owner or an admin may delete this key");
    db_begin(ctx);
    // A request that has just chosen this key for a cluster holds its row. Wait for it, so that its cluster is seen.
    db_run(ctx, "select from ssh_keys where id = $1 for update", PARAMS(DB_INT(key->id)));
    key = ssh_key_find(ctx, project->id, key->id);
    if (key && key->clusters.count) {
        fail(ctx, ERROR_CONFLICT, "The key %s is in use by: %s", key->name, text_join(ctx->arena, key->clusters, ", "));
    } else if (key) {
        db_run(ctx, "delete from ssh_keys where id = $1", PARAMS(DB_INT(key->id)));
        audit_record(ctx, project->id, "ssh_key.delete", key->name, key->fingerprint);
    }
    return db_end(ctx);
}

bool ssh_keys_check_choice(Context *ctx, Id project_id, TextList names) {
    if (!names.count)
        return fail_field(ctx, "ssh_keys", "Please select at least one SSH key");
    if (names.count > CLUSTER_KEY_LIMIT)
        return fail_field(ctx, "ssh_keys", "Select at most %d SSH keys", CLUSTER_KEY_LIMIT);
    TextList known = db_texts(ctx, "select name from ssh_keys where project_id = $1 and name = any($2) for key share",
                              PARAMS(DB_INT(project_id), db_array(ctx->arena, names)));
    FOR_EACH_TEXT (name, names)
        if (!text_list_has(known, name))
            fail_field(ctx, "ssh_keys", "This project has no SSH key named %s", name_quote(ctx->arena, name));
    return !error_in_field(&ctx->error, "ssh_keys");
}

bool ssh_keys_set_for_cluster(Context *ctx, Id project_id, Id cluster_id, TextList names) {
    return db_run(ctx, "delete from cluster_ssh_keys where cluster_id = $1", PARAMS(DB_INT(cluster_id))) &&
           db_run(ctx,
                  "insert into cluster_ssh_keys (cluster_id, key_id, name)"
                  " select $1, id, name from ssh_keys where project_id = $2 and name = any($3)",
                  PARAMS(DB_INT(cluster_id), DB_INT(project_id), db_array(ctx->arena, names)));
}
