#include "model/lifecycle_script.h"

#include "base/secret.h"
#include "db/db.h"

bool lifecycle_script_exists(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from lifecycle_scripts where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
}

const LifecycleScript *lifecycle_script_load(Context *ctx, Id cluster_id) {
    Row row;
    Bytes text;
    if (!db_find(ctx, "select sealed_text, mark from lifecycle_scripts where cluster_id = $1",
                 PARAMS(DB_INT(cluster_id)), &row) ||
        !secret_open(ctx, row_text(row, "sealed_text"), &text))
        return NULL;
    LifecycleScript *script = ARENA_NEW(ctx->arena, LifecycleScript);
    *script = (LifecycleScript){text.data, row_text(row, "mark")};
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

bool lifecycle_script_forget_runs(Context *ctx, Id cluster_id) {
    return db_run(ctx, "update lifecycle_scripts set mark = $2 where cluster_id = $1",
                  PARAMS(DB_INT(cluster_id), secret_token(ctx->arena)));
}
