#include "model/clusters/lifecycle_script.h"

#include "base/secret.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/clusters/user_script.h"

bool lifecycle_script_exists(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from lifecycle_scripts where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
}

bool lifecycle_script_is_skipped(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from lifecycle_scripts where cluster_id = $1 and skipped",
                     PARAMS(DB_INT(cluster_id)));
}

const LifecycleScript *lifecycle_script_load(Context *ctx, Id cluster_id) {
    Row row;
    Bytes text;
    if (!db_find(ctx, "select sealed_text, mark, skipped from lifecycle_scripts where cluster_id = $1",
                 PARAMS(DB_INT(cluster_id)), &row) ||
        !secret_open(ctx, row_text(row, "sealed_text"), &text))
        return NULL;
    LifecycleScript *script = ARENA_NEW(ctx->arena, LifecycleScript);
    *script = (LifecycleScript){text.data, row_text(row, "mark"), row_bool(row, "skipped")};
    return script;
}

const char *lifecycle_script_read(Context *ctx, const Project *project, Id cluster_id) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return NULL;
    const LifecycleScript *script = lifecycle_script_load(ctx, cluster_id);
    return script ? script->text : "";
}

bool lifecycle_script_store(Context *ctx, Id cluster_id, const char *text) {
    if (text_is_empty(text))
        return db_run(ctx, "delete from lifecycle_scripts where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
    const char *sealed = secret_seal(ctx, bytes_of(text));
    return sealed && db_run(ctx,
                            "insert into lifecycle_scripts (cluster_id, sealed_text, mark) values ($1, $2, $3)"
                            " on conflict (cluster_id) do update set sealed_text = excluded.sealed_text",
                            PARAMS(DB_INT(cluster_id), sealed, secret_token(ctx->arena)));
}

const char *lifecycle_script_obstacle(const Cluster *cluster) {
    bool is_ending = cluster->status == STATUS_TERMINATING || cluster->status == STATUS_DELETING;
    return is_ending || cluster->terminated_at ? "The lifecycle script can be changed until the cluster is shut down."
                                               : NULL;
}

static void note_change(Context *ctx, const Cluster *cluster, const char *what) {
    audit_record(ctx, cluster->project_id, "cluster.lifecycle_script", cluster->name, what);
}

static void replace_text(Context *ctx, const Project *project, const Cluster *cluster, const char *text) {
    const char *script = user_script_check(ctx, "lifecycle_script", text);
    if (!script || text_equal(script, lifecycle_script_read(ctx, project, cluster->id)))
        return;
    lifecycle_script_store(ctx, cluster->id, script);
    note_change(ctx, cluster, *script ? "Corrected" : "Removed");
}

bool lifecycle_script_change(Context *ctx, const Project *project, const Cluster *cluster,
                             const LifecycleScriptChange *change) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return false;
    Id id = cluster->id;
    db_begin(ctx);
    const Cluster *locked = cluster_lock(ctx, id);
    if (locked && lifecycle_script_obstacle(locked))
        fail(ctx, ERROR_CONFLICT, "%s", lifecycle_script_obstacle(locked));
    else if (change->text)
        replace_text(ctx, project, cluster, change->text);
    if (db_change(ctx, "update lifecycle_scripts set skipped = $2 where cluster_id = $1 and skipped <> $2",
                  PARAMS(DB_INT(id), DB_BOOL(change->skip))))
        note_change(ctx, cluster, change->skip ? "Skipped" : "No longer skipped");
    if (change->rerun && db_change(ctx, "update lifecycle_scripts set mark = $2 where cluster_id = $1",
                                   PARAMS(DB_INT(id), secret_token(ctx->arena))))
        note_change(ctx, cluster, "To run again on every node");
    return db_end(ctx);
}

static const Field LIFECYCLE_SCRIPT_INPUT_FIELDS[] = {
    {"lifecycle_script", IN(LifecycleScriptChange, text), .flags = FIELD_VERBATIM,
     .about = "Replaces the script; empty text removes it."},
    {"skip_lifecycle_script", IN(LifecycleScriptChange, skip),
     .about = "Keeps the script, but runs it on no node. Unchanged if left out."},
    {"rerun_lifecycle_script", IN(LifecycleScriptChange, rerun), .usual = "false",
     .about = "Runs the script also on the nodes where it has succeeded."},
    {0},
};
const Shape LIFECYCLE_SCRIPT_INPUT = {INPUT(NULL, LifecycleScriptChange), .fields = LIFECYCLE_SCRIPT_INPUT_FIELDS};
