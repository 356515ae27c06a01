#include "http/auth.h"
#include "pages/kit/field.h"
#include "pages/kit/frame.h"
#include "pages/tables.h"

static void send_form(Request *request, const User *user, const char *token) {
    View *view = view_new(request->arena);
    view_set(view, "user", user->name);
    view_set(view, "token", token);
    view_set_int(view, "least", PASSWORD_LEAST);
    field_add(request, view, "password", NULL);
    field_add(request, view, "confirmation", NULL);
    frame_send(request, "console/access/account/set_password.cs", view);
}

static void show_form(Request *request) {
    const char *token = form_text(request->arena, &request->query, "token");
    const User *user = password_link_find(request->ctx, token);
    if (user)
        send_form(request, user, token);
}

static void set_password(Request *request) {
    const char *token = form_text(request->arena, &request->form, "token");
    const User *user = password_link_find(request->ctx, token);
    if (!user)
        return;
    const char *password = text_or(form_raw(&request->form, "password"), "");
    const char *confirmation = text_or(form_raw(&request->form, "confirmation"), "");
    if (password_link_use(request->ctx, token, password, confirmation) && auth_sign_in(request, user))
        respond_redirect(request, "/", "Your password is set.");
    else
        send_form(request, user, token);
}

const Route set_password_routes[] = {
    {"GET", "/set-password", show_form, ACCESS_PUBLIC, 0},
    {"POST", "/set-password", set_password, ACCESS_PUBLIC, 0},
    {0},
};
