#include "http/auth.h"
#include "http/url.h"
#include "pages/kit/field.h"
#include "pages/kit/frame.h"
#include "pages/tables.h"

static const char *next_url(const Request *request) {
    const char *next = text_or(form_raw(&request->form, "next"), form_raw(&request->query, "next"));
    return next && url_is_local(next) ? next : "/";
}

static void send_form(Request *request) {
    View *view = view_new(request->arena);
    field_add_sent(request, view, "name");
    field_add(request, view, "password", NULL);
    view_set(view, "next", next_url(request));
    frame_send(request, "console/account/sign_in.cs", view);
}

static void show_form(Request *request) {
    if (request->user)
        respond_redirect(request, next_url(request), NULL);
    else
        send_form(request);
}

static void sign_in(Request *request) {
    const char *name = form_text(request->arena, &request->form, "name");
    const User *user = session_check_password(request->ctx, name, text_or(form_raw(&request->form, "password"), ""));
    if (user && auth_sign_in(request, user))
        respond_redirect(request, next_url(request), NULL);
    else
        send_form(request);
}

static void sign_out(Request *request) {
    if (auth_sign_out(request))
        respond_redirect(request, "/sign-in", NULL);
}

const Route sign_in_routes[] = {
    {"GET", "/sign-in", show_form, ACCESS_PUBLIC, 0},
    {"POST", "/sign-in", sign_in, ACCESS_PUBLIC, ROUTE_NO_TRANSACTION},
    {"POST", "/sign-out", sign_out, ACCESS_SIGNED_IN, 0},
    {0},
};
