#include "model/access/sso_account.h"

#include <ctype.h>

#include "base/buffer.h"
#include "model/access/audit.h"
#include "model/access/group_mapping.h"
#include "model/kit/name.h"

enum {
    STEM_LIMIT = NAME_LIMIT - 8, // leaves room for a number
    AUDITED_GROUPS = 20,
};

// "Ada.King@example.org" gives "ada-king".
static const char *name_stem(Arena *arena, const char *suggestion) {
    Buffer stem = {.arena = arena};
    bool has_gap = false;
    for (const char *at = text_lower(arena, text_or(suggestion, "")); *at && *at != '@' && stem.size < STEM_LIMIT;
         at++) {
        bool fits = islower((unsigned char)*at) || (stem.size && isdigit((unsigned char)*at));
        if (fits && has_gap && stem.size)
            buffer_add_char(&stem, '-');
        if (fits)
            buffer_add_char(&stem, *at);
        has_gap = !fits;
    }
    // The console has a page at /people/new.
    return stem.size && !text_equal(stem.data, "new") ? stem.data : "person";
}

static Id create_account(Context *ctx, const OidcIdentity *identity, const char *stem) {
    Id id = 0;
    for (int number = 1; !id && !failed(ctx); number++) {
        const char *name = number == 1 ? stem : text_format(ctx->arena, "%s-%d", stem, number);
        id = db_int(ctx,
                    "insert into users (name, sso_issuer, sso_subject) values ($1, $2, $3)"
                    " on conflict (name) do nothing returning id",
                    PARAMS(name, identity->issuer, identity->subject));
        if (id)
            audit_record(ctx, 0, "user.create", name,
                         text_format(ctx->arena, "%s at %s", identity->subject, identity->issuer));
    }
    return id;
}

// The audit entry lists the person's groups, since a misspelt mapping is the usual reason for having no role.
static const char *record_roleless(Context *ctx, const OidcIdentity *identity, const char *name) {
    TextList shown = identity->groups;
    shown.count = shown.count > AUDITED_GROUPS ? AUDITED_GROUPS : shown.count;
    audit_record(ctx, 0, "user.sign_in_refused", name,
                 text_format(ctx->arena, "No role for the subject %s, with %s%s%s", identity->subject,
                             text_count(ctx->arena, (int64_t)identity->groups.count, "group"), shown.count ? ": " : "",
                             text_join(ctx->arena, shown, ", ")));
    return "You are known to your organisation, but none of your groups has a role in Drover. Ask your operator for one.";
}

// Gives the reason for a refusal, or sets `user`.
static const char *judge(Context *ctx, const OidcIdentity *identity, Id id, User **user) {
    Row row;
    if (!db_find(ctx,
                 "select " USER_COLUMNS
                 ", disabled_at, exists (select from project_roles where user_id = u.id) as has_role"
                 " from users u where id = $1",
                 PARAMS(DB_ID(id)), &row))
        return record_roleless(ctx, identity, name_stem(ctx->arena, identity->name));
    *user = user_from_row(row);
    if (row_is_null(row, "disabled_at") && ((*user)->is_operator || row_bool(row, "has_role")))
        return NULL;
    user_sign_out_everywhere(ctx, *user);
    if (row_is_null(row, "disabled_at"))
        return record_roleless(ctx, identity, (*user)->name);
    audit_record(ctx, 0, "user.sign_in_refused", (*user)->name, "Disabled");
    return "Your account in Drover is disabled. Ask your operator.";
}

User *sso_account_admit(Context *ctx, const OidcIdentity *identity) {
    User *user = NULL;
    // The audit entries below must not be put down to whoever was signed in on this browser before.
    ctx->actor.user_id = 0;
    ctx->actor.name = "single sign-on";
    db_begin(ctx);
    roles_lock(ctx);
    Id id = db_int(ctx, "select id from users where sso_issuer = $1 and sso_subject = $2",
                   PARAMS(identity->issuer, identity->subject));
    if (!id && group_mappings_give_role(ctx, identity->groups))
        id = create_account(ctx, identity, name_stem(ctx->arena, identity->name));
    if (id) {
        Revocation revocation = {.is_unattended = true};
        revocation_begin(ctx, &revocation, id, 0);
        db_run(ctx, "update users set sso_groups = $2 where id = $1",
               PARAMS(DB_INT(id), db_array(ctx->arena, identity->groups)));
        group_mappings_apply(ctx, id);
        revocation_end(ctx, &revocation);
    }
    const char *refusal = judge(ctx, identity, id, &user);
    if (db_end(ctx) && refusal)
        fail(ctx, ERROR_FORBIDDEN, "%s", refusal);
    return failed(ctx) ? NULL : user;
}
