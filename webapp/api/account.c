// The caller's own password and tokens.
#include "api/input.h"
#include "api/reply.h"
#include "api/routes.h"
#include "model/access/api_token.h"

static void get_account(Request *request) {
    reply(request, 200, json_pack("{s:s, s:b}", "name", request->user->name, "operator", request->user->is_operator));
}

// Outside the dispatcher's transaction, since a wrong old password must be counted even on a dry run.
static void change_password(Request *request) {
    Context *ctx = request->ctx;
    Input input = input_of(request);
    const char *old_password = input_raw(&input, "old_password");
    const char *password = text_or(input_raw(&input, "password"), "");
    if (!input_finish(&input) || !session_confirm_password(ctx, request->user, old_password))
        return;
    db_begin(ctx);
    user_change_password(ctx, request->user, 0, password, password);
    if (request->dry_run)
        db_rollback(ctx);
    else
        db_end(ctx);
    reply_done(request);
}

static json_t *token_to_json(const ApiToken *token) {
    return json_pack("{s:I, s:s, s:o, s:o, s:o, s:b}", "id", (json_int_t)token->id, "name", token->name, "created_at",
                     json_time(token->created_at), "expires_at", json_time(token->expires_at), "last_used_at",
                     json_time(token->last_used_at), "expired", token->is_expired);
}

static void list_tokens(Request *request) {
    ApiTokenList tokens = api_token_list(request->ctx, request->user);
    json_t *items = json_array();
    for (size_t i = 0; i < tokens.count; i++)
        json_array_append_new(items, token_to_json(&tokens.items[i]));
    reply_list(request, items);
}

static void create_token(Request *request) {
    Context *ctx = request->ctx;
    Input input = input_of(request);
    const char *name = input_text(&input, "name");
    Time expires_at = api_token_expiry(ctx, input_int(&input, "days", API_TOKEN_USUAL_DAYS));
    input_finish(&input);
    const char *secret = api_token_create(ctx, request->user, name, expires_at);
    // No other can be newer: making one holds the user's lock until the commit.
    const ApiToken *newest = secret ? api_token_list(ctx, request->user).items : NULL;
    if (!newest)
        return;
    json_t *body = token_to_json(newest);
    if (!request->dry_run)
        json_object_set_new(body, "token", json_text(secret));
    reply(request, 201, body);
}

static void revoke_token(Request *request) {
    const ApiToken *token = api_token_find(request->ctx, request->user, request_id_parameter(request, "id"));
    if (token && api_token_revoke(request->ctx, request->user, token))
        reply_done(request);
}

const Route api_account_routes[] = {
    {"GET", API "/account", get_account, ACCESS_SIGNED_IN, 0},
    {"POST", API "/account/password", change_password, ACCESS_SIGNED_IN, ROUTE_NO_TRANSACTION},
    {"GET", API "/account/tokens", list_tokens, ACCESS_SIGNED_IN, 0},
    {"POST", API "/account/tokens", create_token, ACCESS_SIGNED_IN, 0},
    {"DELETE", API "/account/tokens/{id}", revoke_token, ACCESS_SIGNED_IN, 0},
    {0},
};
