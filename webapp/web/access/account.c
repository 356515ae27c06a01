// The user's own password and API tokens.
#include "model/access/api_token.h"
#include "web/access/fields.h"
#include "web/access/routes.h"
#include "web/kit/kit.h"

static const Column COLUMNS[] = {
    {.label = "Name"},      {.label = "Created At", .style = "secondary"}, {.label = "Expires"},
    {.label = "Last Used"}, {.label = "Actions", .style = "center"},
};

void page_show_account(Request *request) {
    View *view = frame_view(request, NAV_NONE);
    view_set_flag(view, "is_sso", request->user->is_sso);
    ApiTokenList tokens = api_token_list(request->ctx, request->user);
    FOR_EACH (token, tokens) {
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

void page_show_password(Request *request) {
    View *view = dialog_view(request, NAV_NONE, "/account");
    view_format(view, "advice", "At least %d characters.", PASSWORD_LEAST);
    field_add(request, view, "old_password", NULL);
    field_add(request, view, "password", NULL);
    field_add(request, view, "confirmation", NULL);
    field_add(request, view, "end_tokens", request_is_read(request) ? "yes" : form_raw(&request->form, "end_tokens"));
    frame_send(request, "console/access/account/change_password.cs", view);
}

// The old password is checked, and a wrong one counted, whatever is wrong with the new one. That happens outside any
// transaction, so also on a dry run.
static bool change_password(Request *request, KeptLogins kept, const char *confirmation) {
    Context *ctx = request->ctx;
    PasswordRequest wanted = {.password = "", .ends_tokens = true};
    if (!input_read(request, &PASSWORD_INPUT, &wanted))
        return false;
    error_take(ctx); // only the new password's length, which the model puts better
    if (!session_confirm_password(ctx, request->user, wanted.old_password) && ctx->error.kind != ERROR_INVALID)
        return false;
    kept.all_tokens = !wanted.ends_tokens;
    db_begin(ctx);
    user_change_password(ctx, request->user, kept, wanted.password, confirmation ? confirmation : wanted.password);
    if (request->dry_run)
        db_rollback(ctx);
    else
        db_end(ctx);
    return !failed(ctx);
}

void page_change_password(Request *request) {
    const char *confirmation = text_or(form_raw(&request->form, "confirmation"), "");
    if (change_password(request, (KeptLogins){.session_id = request->session->id}, confirmation))
        respond_notice(request, "/account", "Your password is changed, and your other sessions%s have ended.",
                       form_raw(&request->form, "end_tokens") ? " and your API tokens" : "");
    else
        page_show_password(request);
}

void call_change_password(Request *request) {
    TextList header = text_words(request->arena, request_variable(request, "HTTP_AUTHORIZATION"));
    reply_done(request, change_password(request, (KeptLogins){.token = header.items[header.count - 1]}, NULL));
}

void page_show_new_token(Request *request) {
    View *view = dialog_view(request, NAV_NONE, "/account");
    fields_add(request, view, &TOKEN_INPUT, &(TokenRequest){.days = API_TOKEN_USUAL_DAYS});
    view_set_int(view, "most_days", API_TOKEN_DAYS_LIMIT);
    frame_send(request, "console/access/account/new_token.cs", view);
}

void page_create_token(Request *request) {
    Context *ctx = request->ctx;
    TokenRequest wanted = {0};
    input_read(request, &TOKEN_INPUT, &wanted);
    Time expires_at = api_token_expiry(ctx, wanted.days);
    const char *secret = api_token_create(ctx, request->user, wanted.name, expires_at);
    if (!secret) {
        page_show_new_token(request);
        return;
    }
    View *view = dialog_view(request, NAV_NONE, "/account");
    view_set(view, "token", secret);
    view_set_time(view, "expires_at", expires_at);
    view_format(view, "example", "curl -H \"Authorization: Bearer $TOKEN\" %s/api/v1/projects",
                ctx->settings->public_url);
    frame_send(request, "console/access/account/token.cs", view);
}

void page_revoke_token(Request *request) {
    const ApiToken *token = api_token_find(request->ctx, request->user, request_id_parameter(request, "id"));
    if (!token)
        return;
    if (!request_is_read(request) && api_token_revoke(request->ctx, request->user, token)) {
        respond_notice(request, "/account", "Revoked the token %s.", token->name);
        return;
    }
    confirm_send(request, NAV_NONE, "/account",
                 &(Confirmation){.title = "Revoke API Token",
                                 .question = text_format(request->arena, "Revoke %s?", token->name),
                                 .effect = "Whatever uses it is refused from then on.",
                                 .button = "Revoke",
                                 .is_destructive = true});
}
