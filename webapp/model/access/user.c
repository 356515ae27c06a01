#include "model/access/user.h"

#include "base/secret.h"
#include "base/settings.h"
#include "base/unicode.h"
#include "model/access/audit.h"

User *user_from_row(Row row) {
    User *user = ARENA_NEW(row.arena, User);
    *user = (User){
        .id = row_int(row, "user_id"),
        .name = row_text(row, "user_name"),
        .is_operator = row_bool(row, "is_operator"),
        .is_operator_by_group = row_bool(row, "operator_by_group"),
        .has_password = row_bool(row, "has_password"),
        .is_sso = row_bool(row, "is_sso"),
    };
    return user;
}

User *user_find(Context *ctx, const char *name) {
    Row row;
    if (db_find(ctx, "select " USER_COLUMNS " from users u where name = $1 and disabled_at is null", PARAMS(name),
                &row))
        return user_from_row(row);
    fail(ctx, ERROR_NOT_FOUND, "There is no user \"%s\"", name);
    return NULL;
}

const char *password_link_create(Context *ctx, const User *user) {
    const char *token = secret_token(ctx->arena);
    db_begin(ctx);
    if (user->is_sso)
        fail(ctx, ERROR_CONFLICT, "%s uses single sign-on, and cannot have a password.", user->name);
    if (!db_change(ctx, "update users set invited_to = null where id = $1 and disabled_at is null",
                   PARAMS(DB_INT(user->id))))
        fail(ctx, ERROR_CONFLICT, "%s is disabled. Enable them first.", user->name);
    db_run(ctx,
           "insert into password_links (token_digest, user_id, expires_at, made_by) values ($1, $2, $3, $4)"
           " on conflict (user_id) do update set token_digest = $1, expires_at = $3, made_by = $4",
           PARAMS(secret_digest(ctx->arena, bytes_of(token)), DB_INT(user->id),
                  DB_TIME(ctx->now + (Time)PASSWORD_LINK_DAYS * DAY_MS), DB_ID(ctx->actor.user_id)));
    audit_record(ctx, 0, "user.password_link", user->name, NULL);
    return db_end(ctx) ? text_format(ctx->arena, "%s/set-password?token=%s", ctx->settings->public_url, token) : NULL;
}

User *password_link_find(Context *ctx, const char *token) {
    Row row;
    if (db_find(ctx,
                "select " USER_COLUMNS " from password_links l join users u on u.id = l.user_id"
                " where l.token_digest = $1 and l.expires_at > $2 and u.disabled_at is null for no key update of u, l",
                PARAMS(secret_digest(ctx->arena, bytes_of(token)), DB_TIME(ctx->now)), &row))
        return user_from_row(row);
    fail(ctx, ERROR_NOT_FOUND,
         "This link has been used, has expired or was replaced. An operator can make a new one under People, or with "
         "\"drover password-link --user NAME\".");
    return NULL;
}

static bool check_new_password(Context *ctx, const char *password, const char *confirmation) {
    size_t length = unicode_length(password);
    if (length < PASSWORD_LEAST || length > PASSWORD_LIMIT)
        return fail_field(ctx, "password", "Use %d to %d characters", PASSWORD_LEAST, PASSWORD_LIMIT);
    return text_equal(password, confirmation) || fail_field(ctx, "confirmation", "The two passwords differ");
}

static void end_logins(Context *ctx, const User *user, KeptLogins kept) {
    const char *id = DB_INT(user->id);
    db_run(ctx, "delete from sessions where user_id = $1 and id <> $2", PARAMS(id, DB_INT(kept.session_id)));
    if (kept.all_tokens)
        return;
    TextList names = db_texts(ctx, "delete from api_tokens where user_id = $1 and token_digest <> $2 returning name",
                              PARAMS(id, kept.token ? secret_digest(ctx->arena, bytes_of(kept.token)) : ""));
    FOR_EACH_TEXT (name, names)
        audit_record(ctx, 0, "api_token.revoke", user->name, name);
}

bool user_sign_out_everywhere(Context *ctx, const User *user) {
    end_logins(ctx, user, (KeptLogins){0});
    return !failed(ctx);
}

static void store_password(Context *ctx, const User *user, KeptLogins kept, const char *password) {
    const char *id = DB_INT(user->id);
    db_run(ctx, "update users set password_hash = $2, invited_to = null where id = $1",
           PARAMS(id, secret_hash_password(ctx, password)));
    db_run(ctx, "delete from password_links where user_id = $1", PARAMS(id));
    end_logins(ctx, user, kept);
    db_run(ctx, "delete from sign_in_failures where name_digest = $1",
           PARAMS(secret_digest(ctx->arena, bytes_of(user->name))));
}

User *password_link_use(Context *ctx, const char *token, const char *password, const char *confirmation) {
    db_begin(ctx);
    User *user = password_link_find(ctx, token);
    if (user && check_new_password(ctx, password, confirmation)) {
        ctx->actor.user_id = user->id;
        ctx->actor.name = user->name;
        store_password(ctx, user, (KeptLogins){.all_tokens = !user->has_password}, password);
        audit_record(ctx, 0, "user.set_password", user->name, NULL);
    }
    return db_end(ctx) ? user : NULL;
}

bool user_change_password(Context *ctx, const User *user, KeptLogins kept, const char *password,
                          const char *confirmation) {
    if (!check_new_password(ctx, password, confirmation) || failed(ctx))
        return false;
    db_begin(ctx);
    store_password(ctx, user, kept, password);
    audit_record(ctx, 0, "user.change_password", user->name, NULL);
    return db_end(ctx);
}
