#include "model/api_token.h"

#include "base/secret.h"
#include "model/audit.h"
#include "model/name.h"

const char *api_token_create(Context *ctx, const User *user, const char *name, Time expires_at) {
    if (!label_check(ctx, "name", "Token name", name, LABEL_LIMIT))
        return NULL;
    // The prefix lets secret scanners, and people, tell what it is.
    const char *token = text_format(ctx->arena, "drover_%s", secret_token(ctx->arena));
    db_begin(ctx);
    db_run(ctx, "insert into api_tokens (token_digest, user_id, name, expires_at) values ($1, $2, $3, $4)",
           PARAMS(secret_digest(ctx->arena, bytes_of(token)), DB_INT(user->id), name, DB_TIME(expires_at)));
    audit_record(ctx, 0, "api_token.create", user->name, name);
    return db_end(ctx) ? token : NULL;
}

User *api_token_user(Context *ctx, const char *token) {
    Row row;
    if (!db_find(ctx,
                 "select t.id, t.last_used_at, " USER_COLUMNS " from api_tokens t join users u on u.id = t.user_id"
                 " where t.token_digest = $1 and (t.expires_at is null or t.expires_at > $2) and u.disabled_at is null",
                 PARAMS(secret_digest(ctx->arena, bytes_of(token)), DB_TIME(ctx->now)), &row))
        return NULL;
    // To the minute, so that reads do not each cost a write.
    if (ctx->now - row_time(row, "last_used_at") > MINUTE_MS)
        db_run(ctx, "update api_tokens set last_used_at = $2 where id = $1",
               PARAMS(row_text(row, "id"), DB_TIME(ctx->now)));
    return user_from_row(row);
}
