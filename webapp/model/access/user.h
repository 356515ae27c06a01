// People who sign in to the console.
#pragma once

#include "base/context.h"
#include "db/db.h"

enum {
    PASSWORD_LEAST = 10,
    PASSWORD_LIMIT = 200,
    PASSWORD_LINK_DAYS = 3
};

typedef struct {
    Id id;
    const char *name;
    bool is_operator;
    bool is_operator_by_group; // and not by hand
    bool has_password;
    bool is_sso; // signs in at the organisation's provider, and never has a password
} User;

// For the model's own queries, where `users` is `u`.
#define USER_COLUMNS                                                                                                   \
    "u.id as user_id, u.name as user_name, u.is_operator, u.password_hash is not null as has_password,"                \
    " u.operator_by_group, u.sso_subject is not null as is_sso"
User *user_from_row(Row row);

// Fails with ERROR_NOT_FOUND, also for a disabled user.
User *user_find(Context *ctx, const char *name);

// A URL that sets the user's password once. It replaces any earlier link. ERROR_CONFLICT for a disabled user,
// and for one who uses single sign-on: a password would outlast their place in the organisation.
const char *password_link_create(Context *ctx, const User *user);

// Whose link this is. Fails with ERROR_NOT_FOUND for one that is unknown, used or expired.
User *password_link_find(Context *ctx, const char *token);

// Fields: "password", "confirmation". Uses up the link and ends the user's sessions. Where it replaces a password, it
// ends their tokens too.
User *password_link_use(Context *ctx, const char *token, const char *password, const char *confirmation);

// What outlasts a change of password. Zeroed, nothing does.
typedef struct {
    Id session_id;
    const char *token;
    bool all_tokens;
} KeptLogins;

// Fields as above. Ends any link, and the sessions and tokens that are not kept. The caller checks the old password.
bool user_change_password(Context *ctx, const User *user, KeptLogins kept, const char *password,
                          const char *confirmation);

// Ends all their sessions and tokens.
bool user_sign_out_everywhere(Context *ctx, const User *user);
