// The user's own password and API tokens.
#include "base/settings.h"
#include "model/access/api_token.h"
#include "pages/kit/confirm.h"
#include "pages/kit/dialog.h"
#include "pages/kit/field.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

static const Column COLUMNS[] = {
    {.label = "Name"},      {.label = "Created At", .style = "secondary"}, {.label = "Expires"},
    {.label = "Last Used"}, {.label = "Actions", .style = "center"},
};

static void show_account(Request *request) {
    View *view = frame_view(request, NAV_NONE);
    view_set_flag(view, "is_sso", request->user->is_sso);
    ApiTokenList tokens = api_token_list(request->ctx, request->user);
    for (size_t i = 0; i < tokens.count; i++) {
        const ApiToken *token = &tokens.items[i];
        View *row = view_append(view, "tokens");
        view_set(row, "name", token->name);
        view_set_time(row, "created_at", token->created_at);
        view_set_time(row, "expires_at", token->expires_at);
        view_set_time(row, "last_used_at", token->last_used_at);
        view_set_flag(row, "is_expired", token->is_expired);
        view_format(row, "revoke_url", "/account/tokens/%s/revoke", DB_INT(token->id));
    }
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    view_set(view, "frame.manual", "/docs/people-and-projects#your-own-account");
    frame_send(request, "console/access/account/own.cs", view);
}

static void show_password(Request *request) {
    View *view = dialog_view(request, NAV_NONE, "/account");
    view_format(view, "advice", "At least %d characters.", PASSWORD_LEAST);
    field_add(request, view, "old_password", NULL);
    field_add(request, view, "password", NULL);
    field_add(request, view, "confirmation", NULL);
    frame_send(request, "console/access/account/change_password.cs", view);
}

static void change_password(Request *request) {
    const Form *form = &request->form;
    if (session_confirm_password(request->ctx, request->user, form_raw(form, "old_password")) &&
        user_change_password(request->ctx, request->user, request->session->id, text_or(form_raw(form, "password"), ""),
                             text_or(form_raw(form, "confirmation"), "")))
        respond_redirect(request, "/account", "Your password is changed, and your other sessions have ended.");
    else
        show_password(request);
}

static void show_new_token(Request *request) {
    View *view = dialog_view(request, NAV_NONE, "/account");
    field_add_sent(request, view, "name");
    field_add(request, view, "days", text_or(form_raw(&request->form, "days"), DB_INT(API_TOKEN_USUAL_DAYS)));
    view_set_int(view, "most_days", API_TOKEN_DAYS_LIMIT);
    frame_send(request, "console/access/account/new_token.cs", view);
}

static void create_token(Request *request) {
    Context *ctx = request->ctx;
    int64_t days = 0;
    bool is_number = text_to_int(form_text(request->arena, &request->form, "days"), 0, INT32_MAX, &days);
    Time expires_at = api_token_expiry(ctx, is_number ? days : 0);
    const char *secret =
        api_token_create(ctx, request->user, form_text(request->arena, &request->form, "name"), expires_at);
    if (!secret) {
        show_new_token(request);
        return;
    }
    View *view = dialog_view(request, NAV_NONE, "/account");
    view_set(view, "token", secret);
    view_set_time(view, "expires_at", expires_at);
    view_format(view, "example", "curl -H \"Authorization: Bearer $TOKEN\" %s/api/v1/projects",
                ctx->settings->public_url);
    frame_send(request, "console/access/account/token.cs", view);
}

static void revoke_token(Request *request) {
    const ApiToken *token = api_token_find(request->ctx, request->user, request_id_parameter(request, "id"));
    if (!token)
        return;
    if (!request_is_read(request) && api_token_revoke(request->ctx, request->user, token)) {
        respond_redirect(request, "/account", text_format(request->arena, "Revoked the token %s.", token->name));
        return;
    }
    confirm_send(request, NAV_NONE, "/account",
                 &(Confirmation){.title = "Revoke API Token",
                                 .question = text_format(request->arena, "Revoke %s?", token->name),
                                 .effect = "Whatever uses it is refused from then on.",
                                 .button = "Revoke",
                                 .is_destructive = true});
}

const Route own_account_routes[] = {
    {"GET", "/account", show_account, ACCESS_SIGNED_IN, 0},
    {"GET", "/account/password", show_password, ACCESS_SIGNED_IN, 0},
    {"POST", "/account/password", change_password, ACCESS_SIGNED_IN, ROUTE_NO_TRANSACTION},
    {"GET", "/account/tokens/new", show_new_token, ACCESS_SIGNED_IN, 0},
    {"POST", "/account/tokens/new", create_token, ACCESS_SIGNED_IN, 0},
    {"GET", "/account/tokens/{id}/revoke", revoke_token, ACCESS_SIGNED_IN, 0},
    {"POST", "/account/tokens/{id}/revoke", revoke_token, ACCESS_SIGNED_IN, 0},
    {0},
};
