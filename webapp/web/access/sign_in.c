// Signing in and out, and setting a password by its one-time link.
#include "http/auth.h"
#include "model/access/sso.h"
#include "web/access/routes.h"
#include "web/kit/kit.h"

static const char *next_url(const Request *request) {
    const char *next = text_or(form_raw(&request->form, "next"), form_raw(&request->query, "next"));
    return next && url_is_local(next) ? next : "/";
}

static void send_form(Request *request, const char *next, const char *sso_failure) {
    View *view = view_new(request->arena);
    if (sso_is_on(request->ctx)) {
        view_set(view, "sso.title", request->ctx->settings->oidc_title);
        view_set(view, "sso.url", url_with(request->arena, SSO_START_PATH, NULL, "next", next));
        view_set(view, "sso.failure", sso_failure);
    }
    field_add_sent(request, view, "name");
    field_add(request, view, "password", NULL);
    view_set(view, "next", next);
    frame_send(request, "console/access/account/sign_in.cs", view);
}

void page_show_sign_in(Request *request) {
    if (request->user)
        respond_redirect(request, next_url(request), NULL);
    else
        send_form(request, next_url(request), NULL);
}

void page_sign_in(Request *request) {
    const char *name = form_text(request->arena, &request->form, "name");
    const User *user = session_check_password(request->ctx, name, text_or(form_raw(&request->form, "password"), ""));
    if (user && auth_sign_in(request, user))
        respond_redirect(request, next_url(request), NULL);
    else
        send_form(request, next_url(request), NULL);
}

// The dispatcher would hide a provider's fault as one of the console's own.
static void show_sso_failure(Request *request, const char *next) {
    ErrorKind kind = request->ctx->error.kind;
    if (kind != ERROR_EXTERNAL && kind != ERROR_FORBIDDEN)
        return;
    send_form(request, next, error_take(request->ctx).message);
    request->response.status = http_status_of(kind == ERROR_EXTERNAL ? ERROR_UNAVAILABLE : kind);
}

// A link leads here, since the content security policy lets no form end at another site.
void page_leave_for_provider(Request *request) {
    const char *ticket = NULL;
    const char *url = sso_begin(request->ctx, next_url(request), &ticket);
    if (!url) {
        show_sso_failure(request, next_url(request));
        return;
    }
    auth_keep_ticket(request, ticket);
    respond_redirect(request, url, NULL);
}

void page_return_from_provider(Request *request) {
    const Form *query = &request->query;
    SsoAnswer answer = {form_raw(query, "state"), form_raw(query, "code"), form_raw(query, "iss"),
                        form_raw(query, "error")};
    const char *next = "/";
    const User *user = sso_finish(request->ctx, auth_take_ticket(request), &answer, &next);
    if (user && auth_sign_in(request, user))
        respond_redirect(request, next, NULL);
    else
        show_sso_failure(request, next);
}

void page_sign_out(Request *request) {
    if (auth_sign_out(request))
        respond_redirect(request, "/sign-in", NULL);
}

static void send_password_form(Request *request, const User *user, const char *token) {
    View *view = view_new(request->arena);
    view_set(view, "user", user->name);
    view_set(view, "token", token);
    view_set_int(view, "least", PASSWORD_LEAST);
    field_add(request, view, "password", NULL);
    field_add(request, view, "confirmation", NULL);
    frame_send(request, "console/access/account/set_password.cs", view);
}

void page_show_set_password(Request *request) {
    const char *token = form_text(request->arena, &request->query, "token");
    const User *user = password_link_find(request->ctx, token);
    if (user)
        send_password_form(request, user, token);
}

void page_set_password(Request *request) {
    const char *token = form_text(request->arena, &request->form, "token");
    const User *user = password_link_find(request->ctx, token);
    if (!user)
        return;
    const char *password = text_or(form_raw(&request->form, "password"), "");
    const char *confirmation = text_or(form_raw(&request->form, "confirmation"), "");
    if (password_link_use(request->ctx, token, password, confirmation) && auth_sign_in(request, user))
        respond_redirect(request, "/", "Your password is set.");
    else
        send_password_form(request, user, token);
}
