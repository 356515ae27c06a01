#include "model/audit.h"

#include "db/db.h"

bool audit_record(Context *ctx, Id project_id, const char *action, const char *subject, const char *detail) {
    const Actor *actor = &ctx->actor;
    return db_run(ctx,
                  "insert into audit_log (at, project_id, user_id, actor, action, subject, detail, address, request_id)"
                  " values ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
                  PARAMS(DB_TIME(ctx->now), DB_ID(project_id), DB_ID(actor->user_id), text_or(actor->name, "Drover"),
                         action, subject, detail, actor->address, actor->request_id));
}
