#include "base/settings.h"
#include "http/auth.h"
#include "http/url.h"
#include "model/access/sso.h"
#include "pages/kit/field.h"
#include "pages/kit/frame.h"
#include "pages/tables.h"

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

static void show_form(Request *request) {
    if (request->user)
        respond_redirect(request, next_url(request), NULL);
    else
        send_form(request, next_url(request), NULL);
}

static void sign_in(Request *request) {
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
static void leave_for_provider(Request *request) {
    const char *ticket = NULL;
    const char *url = sso_begin(request->ctx, next_url(request), &ticket);
    if (!url) {
        show_sso_failure(request, next_url(request));
        return;
    }
    auth_keep_ticket(request, ticket);
    respond_redirect(request, url, NULL);
}

static void return_from_provider(Request *request) {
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

static void sign_out(Request *request) {
    if (auth_sign_out(request))
        respond_redirect(request, "/sign-in", NULL);
}

const Route sign_in_routes[] = {
    {"GET", "/sign-in", show_form, ACCESS_PUBLIC, 0},
    {"POST", "/sign-in", sign_in, ACCESS_PUBLIC, ROUTE_NO_TRANSACTION},
    {"GET", SSO_START_PATH, leave_for_provider, ACCESS_PUBLIC, 0},
    {"GET", SSO_RETURN_PATH, return_from_provider, ACCESS_PUBLIC, 0},
    {"POST", "/sign-out", sign_out, ACCESS_SIGNED_IN, 0},
    {0},
};
