#include "model/access/api_token.h"

#include "base/secret.h"
#include "model/access/audit.h"
#include "model/kit/name.h"

ApiTokenList api_token_list(Context *ctx, const User *user) {
    Rows rows = db_query(ctx,
                         "select id, name, created_at, expires_at, last_used_at, expires_at <= $2 as is_expired"
                         " from api_tokens where user_id = $1 order by id desc",
                         PARAMS(DB_INT(user->id), DB_TIME(ctx->now)));
    ApiTokenList tokens = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &tokens) = (ApiToken){.id = row_int(row, "id"),
                                                     .name = row_text(row, "name"),
                                                     .created_at = row_time(row, "created_at"),
                                                     .expires_at = row_time(row, "expires_at"),
                                                     .last_used_at = row_time(row, "last_used_at"),
                                                     .is_expired = row_bool(row, "is_expired")};
    return tokens;
}

const ApiToken *api_token_find(Context *ctx, const User *user, Id id) {
    ApiTokenList tokens = api_token_list(ctx, user);
    FOR_EACH (token, tokens)
        if (token->id == id)
            return token;
    fail(ctx, ERROR_NOT_FOUND, "You have no such token");
    return NULL;
}

bool api_token_revoke(Context *ctx, const User *user, const ApiToken *token) {
    db_begin(ctx);
    if (db_change(ctx, "delete from api_tokens where id = $1", PARAMS(DB_INT(token->id))))
        audit_record(ctx, 0, "api_token.revoke", user->name, token->name);
    return db_end(ctx);
}

Time api_token_expiry(Context *ctx, int64_t days) {
    if (days >= 1 && days <= API_TOKEN_DAYS_LIMIT)
        return ctx->now + days * DAY_MS;
    fail_field(ctx, "days", "A token lasts from 1 to %d days", API_TOKEN_DAYS_LIMIT);
    return 0;
}

const char *api_token_create(Context *ctx, const User *user, const char *name, Time expires_at) {
    if (!label_check(ctx, "name", "Token name", name, LABEL_LIMIT))
        return NULL;
    // The prefix lets secret scanners, and people, tell what it is.
    const char *token = text_format(ctx->arena, "drover_%s", secret_token(ctx->arena));
    db_begin(ctx);
    db_lock(ctx, text_format(ctx->arena, "tokens of %s", user->name));
    if (db_int(ctx, "select count(*) from api_tokens where user_id = $1 and (expires_at is null or expires_at > $2)",
               PARAMS(DB_INT(user->id), DB_TIME(ctx->now))) >= API_TOKEN_LIMIT)
        fail(ctx, ERROR_CONFLICT, "One person may have at most %d tokens. Revoke one first.", API_TOKEN_LIMIT);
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
