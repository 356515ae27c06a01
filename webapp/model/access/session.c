#include "model/access/session.h"

#include "base/secret.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "model/access/audit.h"

// Failures count by name and address, so a stranger cannot lock a user out from elsewhere. The wider limit, for all
// addresses together, stops guessing from many.
enum {
    FAILURE_MINUTES = 15,
    ALL_ADDRESSES_FACTOR = 10
};

// The attempt is counted before the password is checked, so attempts made at once cannot pass the limit together.
static bool count_attempt(Context *ctx, const char *name_digest, const char *address) {
    int64_t limit = ctx->settings->sign_in_attempts;
    Row row;
    db_begin(ctx);
    db_lock(ctx, name_digest);
    if (db_find(ctx,
                "select count(*) filter (where address = $2) as here, count(*) as anywhere"
                " from sign_in_failures where name_digest = $1 and at > $3",
                PARAMS(name_digest, address, DB_TIME(ctx->now - (Time)FAILURE_MINUTES * MINUTE_MS)), &row) &&
        (row_int(row, "here") >= limit || row_int(row, "anywhere") >= limit * ALL_ADDRESSES_FACTOR))
        fail(ctx, ERROR_TOO_OFTEN, "Too many failed sign-ins. Try again in %d minutes.", FAILURE_MINUTES);
    db_run(ctx, "insert into sign_in_failures (name_digest, address, at) values ($1, $2, $3)",
           PARAMS(name_digest, address, DB_TIME(ctx->now)));
    return db_end(ctx);
}

// NULL, without failing, for a wrong name or password.
static User *try_password(Context *ctx, const char *name, const char *password) {
    name = text_lower(ctx->arena, name);
    const char *name_digest = secret_digest(ctx->arena, bytes_of(name));
    const char *address = text_or(ctx->actor.address, "");
    if (!count_attempt(ctx, name_digest, address))
        return NULL;
    Row row;
    bool known =
        db_find(ctx, "select " USER_COLUMNS ", password_hash from users u where name = $1 and disabled_at is null",
                PARAMS(name), &row);
    if (unicode_length(password) > PASSWORD_LIMIT ||
        !secret_check_password(known ? row_text(row, "password_hash") : NULL, text_or(password, ""))) {
        if (known)
            audit_record(ctx, 0, "user.sign_in_failed", name, NULL);
        return NULL;
    }
    db_run(ctx, "delete from sign_in_failures where name_digest = $1 and address = $2", PARAMS(name_digest, address));
    return failed(ctx) ? NULL : user_from_row(row);
}

User *session_check_password(Context *ctx, const char *name, const char *password) {
    User *user = try_password(ctx, name, password);
    if (!user && !failed(ctx))
        fail_field(ctx, "password", "Wrong user name or password");
    return user;
}

bool session_confirm_password(Context *ctx, const User *user, const char *password) {
    if (user->is_sso)
        return fail(ctx, ERROR_CONFLICT, "You use single sign-on, and have no password in Drover.");
    if (text_is_empty(password))
        return fail_field(ctx, "old_password", "Your present password is required");
    if (!try_password(ctx, user->name, password) && !failed(ctx))
        fail_field(ctx, "old_password", "This is not your present password");
    return !failed(ctx);
}

const char *session_start(Context *ctx, const User *user) {
    const char *token = secret_token(ctx->arena);
    ctx->actor.user_id = user->id;
    ctx->actor.name = user->name;
    db_begin(ctx);
    db_run(ctx, "insert into sessions (token_digest, user_id, csrf_token, expires_at) values ($1, $2, $3, $4)",
           PARAMS(secret_digest(ctx->arena, bytes_of(token)), DB_INT(user->id), secret_token(ctx->arena),
                  DB_TIME(ctx->now + ctx->settings->session_hours * HOUR_MS)));
    audit_record(ctx, 0, "user.sign_in", user->name, NULL);
    return db_end(ctx) ? token : NULL;
}

Session *session_find(Context *ctx, const char *token) {
    Row row;
    if (!db_find(ctx,
                 "select s.id, s.csrf_token, s.notice, " USER_COLUMNS
                 " from sessions s join users u on u.id = s.user_id"
                 " where s.token_digest = $1 and s.expires_at > $2 and u.disabled_at is null",
                 PARAMS(secret_digest(ctx->arena, bytes_of(token)), DB_TIME(ctx->now)), &row))
        return NULL;
    Session *session = ARENA_NEW(ctx->arena, Session);
    *session = (Session){
        .id = row_int(row, "id"),
        .user = user_from_row(row),
        .csrf_token = row_text(row, "csrf_token"),
        .notice = row_text(row, "notice"),
    };
    return session;
}

bool session_end(Context *ctx, const Session *session) {
    db_begin(ctx);
    if (db_change(ctx, "delete from sessions where id = $1", PARAMS(DB_INT(session->id))))
        audit_record(ctx, 0, "user.sign_out", session->user->name, NULL);
    return db_end(ctx);
}

bool session_set_notice(Context *ctx, const Session *session, const char *notice) {
    return db_run(ctx, "update sessions set notice = $2 where id = $1", PARAMS(DB_INT(session->id), notice));
}
