#include "model/access/ssh_key.h"

#include <string.h>

#include "model/access/audit.h"
#include "model/access/public_key.h"
#include "model/clusters/cluster.h"
#include "model/kit/name.h"

#define SELECT_KEYS                                                                                                     \
    "select k.*, u.name as owner, array(select c.name from cluster_ssh_keys ck join clusters c on c.id = ck.cluster_id" \
    "  where ck.key_id = k.id and c.status not in ('terminated', 'deleted') order by c.name) as clusters,"              \
    " array(select c.name || '/' || m.login from members m join clusters c on c.id = m.cluster_id"                      \
    "  where c.project_id = k.project_id and c.status not in ('terminated', 'deleted') and m.access = 'active'"         \
    "  and (m.user_id = k.owner_id and s.rank is not null"                                                              \
    "   or strpos(array_to_string(m.keys, ' '), split_part(k.public_key, ' ', 2)) > 0) order by 1) as members, s.rank"  \
    " from ssh_keys k join users u on u.id = k.owner_id"                                                                \
    " left join standings s on s.user_id = k.owner_id and s.project_id = k.project_id"

static SshKeyList read_keys(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    SshKeyList keys = {0};
    FOR_EACH_ROW (row, rows) {
        const char *line = row_text(row, "public_key");
        TextList clusters = row_texts(row, "clusters");
        *LIST_PUSH(ctx->arena, &keys) = (SshKey){
            .id = row_int(row, "id"),
            .name = row_text(row, "name"),
            .short_name = text_or(row_text(row, "short_name"), row_text(row, "name")),
            .type = text_slice(ctx->arena, line, strcspn(line, " ")),
            .public_key = line,
            .fingerprint = row_text(row, "fingerprint"),
            .owner_id = row_int(row, "owner_id"),
            .owner = row_text(row, "owner"),
            .created_at = row_time(row, "created_at"),
            .clusters = clusters,
            .members = row_texts(row, "members"),
            .is_abandoned = row_is_null(row, "rank") && !clusters.count,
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

SshKeyList ssh_key_list_all(Context *ctx, Id project_id) {
    return read_keys(ctx, SELECT_KEYS " where k.project_id = $1 order by k.name", PARAMS(DB_INT(project_id)));
}

SshKeyList ssh_key_list(Context *ctx, Id project_id) {
    SshKeyList all = ssh_key_list_all(ctx, project_id);
    SshKeyList keys = {0};
    FOR_EACH (key, all)
        if (!key->is_abandoned)
            *LIST_PUSH(ctx->arena, &keys) = *key;
    return keys;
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
    if (db_exists(ctx, "select from ssh_keys where project_id = $1 and owner_id = $3 and $2 in (name, short_name)",
                  PARAMS(DB_INT(project_id), name, DB_INT(ctx->actor.user_id))))
        fail_field(ctx, "name", "You already have a key named %s in this project", name);
    TextList twins = db_texts(ctx, "select name from ssh_keys where project_id = $1 and fingerprint = $2",
                              PARAMS(DB_INT(project_id), key->fingerprint));
    if (twins.count)
        fail_field(ctx, "public_key", "This project already has this key, under the name %s", twins.items[0]);
}

static const char *qualified_name(Context *ctx, Id project_id, Id owner_id, const char *name) {
    TextList names = db_texts(ctx,
                              "select n from (select name || '/' || $3 from users where id = $2) wanted (n)"
                              " where not exists (select from ssh_keys where project_id = $1 and name = n)",
                              PARAMS(DB_INT(project_id), DB_INT(owner_id), name));
    if (!names.count)
        fail_field(ctx, "name", "This project already has a key named %s", name);
    return names.count ? names.items[0] : NULL;
}

// Where somebody else has given the name too, both keys get their owner's in front of it. So no list shows two alike,
// and the bare name never passes from one person's key to another's.
static const char *settle_name(Context *ctx, Id project_id, const char *name) {
    Rows others = db_query(ctx,
                           "select id, owner_id, short_name from ssh_keys where project_id = $1"
                           " and $2 in (name, short_name)",
                           PARAMS(DB_INT(project_id), name));
    FOR_EACH_ROW (other, others) {
        const char *longer =
            row_is_null(other, "short_name") ? qualified_name(ctx, project_id, row_int(other, "owner_id"), name) : NULL;
        if (longer)
            db_run(ctx,
                   "with renamed as (update ssh_keys set short_name = name, name = $2 where id = $1)"
                   " update cluster_ssh_keys ck set name = $2 where key_id = $1 and not exists ("
                   "  select from cluster_ssh_keys where cluster_id = ck.cluster_id and name = $2)",
                   PARAMS(row_text(other, "id"), longer));
    }
    return others.count ? qualified_name(ctx, project_id, ctx->actor.user_id, name) : name;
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
    const char *unique = failed(ctx) ? NULL : settle_name(ctx, project->id, name);
    Id id = 0;
    if (!failed(ctx)) {
        id = db_int(ctx,
                    "insert into ssh_keys (project_id, owner_id, name, public_key, fingerprint, created_at, short_name)"
                    " values ($1, $2, $3, $4, $5, $6, nullif($7, $3)) returning id",
                    PARAMS(DB_INT(project->id), DB_INT(ctx->actor.user_id), unique, key.line, key.fingerprint,
                           DB_TIME(ctx->now), name));
        audit_record(ctx, project->id, "ssh_key.add", unique, key.fingerprint);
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

static const SshKey *choose(Context *ctx, SshKeyList keys, const char *name) {
    const SshKey *own = NULL;
    const SshKey *any = NULL;
    TextList alike = {0};
    FOR_EACH (key, keys) {
        if (text_equal(key->name, name))
            return key;
        if (!text_equal(key->short_name, name))
            continue;
        text_list_add(ctx->arena, &alike, key->name);
        any = key;
        own = key->owner_id == ctx->actor.user_id ? key : own;
    }
    if (own || alike.count == 1)
        return own ? own : any;
    if (alike.count)
        fail_field(ctx, "ssh_keys", "Several people have a key named %s. Choose among: %s", name,
                   text_join(ctx->arena, alike, ", "));
    else
        fail_field(ctx, "ssh_keys", "This project has no SSH key named %s", name_quote(ctx->arena, name));
    return NULL;
}

// The lock comes first: a key's owner may be leaving just now.
static TextList chosen_ids(Context *ctx, Id project_id, TextList names) {
    db_run(ctx,
           "select from ssh_keys where project_id = $1 and (name = any($2) or short_name = any($2)) order by id"
           " for key share",
           PARAMS(DB_INT(project_id), db_array(ctx->arena, names)));
    SshKeyList keys = ssh_key_list_all(ctx, project_id);
    TextList ids = {0};
    FOR_EACH_TEXT (name, names) {
        const SshKey *key = choose(ctx, keys, name);
        if (key && key->is_abandoned)
            fail_field(ctx, "ssh_keys", "The key %s belongs to %s, who is disabled or has left this project", key->name,
                       key->owner);
        else if (key)
            text_list_add(ctx->arena, &ids, text_copy(ctx->arena, DB_INT(key->id)));
    }
    return ids;
}

bool ssh_keys_check_choice(Context *ctx, Id project_id, TextList names) {
    if (!names.count)
        return fail_field(ctx, "ssh_keys", "Please select at least one SSH key");
    if (names.count > CLUSTER_KEY_LIMIT)
        return fail_field(ctx, "ssh_keys", "Select at most %d SSH keys", CLUSTER_KEY_LIMIT);
    chosen_ids(ctx, project_id, names);
    return !error_in_field(&ctx->error, "ssh_keys");
}

bool ssh_keys_set_for_cluster(Context *ctx, Id project_id, Id cluster_id, TextList names) {
    TextList ids = chosen_ids(ctx, project_id, names);
    return db_run(ctx, "delete from cluster_ssh_keys where cluster_id = $1", PARAMS(DB_INT(cluster_id))) &&
           db_run(ctx,
                  "insert into cluster_ssh_keys (cluster_id, key_id, name)"
                  " select $1, id, name from ssh_keys where id = any($2)",
                  PARAMS(DB_INT(cluster_id), db_array(ctx->arena, ids)));
}
