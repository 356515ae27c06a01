#include "http/page.h"

#include "base/secret.h"
#include "http/auth.h"

static void show_failure(const Error *error, View *view) {
    View *shown = view_child(view, "error");
    view_set(shown, "message", error->message);
    for (size_t i = 0; i < error->fields.count; i++) {
        View *field = view_append(shown, "fields");
        view_set(field, "field", error->fields.items[i].field);
        view_set(field, "message", error->fields.items[i].message);
    }
}

// A page that refreshes itself leaves the notice to the page that it is meant for.
static bool shows_notice(const Request *request) {
    return request->session && request->session->notice && !request_variable(request, "HTTP_DROVER_REFRESH");
}

void page_send(Request *request, const char *template_path, View *view) {
    Context *ctx = request->ctx;
    view_set(view, "csrf_token", auth_csrf_token(request));
    view_set(view, "submit_token", secret_token(request->arena));
    view_set_texts(view, "preview_ids", ctx->previews.shown);
    if (failed(ctx)) {
        show_failure(&ctx->error, view);
    } else if (shows_notice(request)) {
        view_set(view, "notice", request->session->notice);
        session_set_notice(ctx, request->session, NULL);
    }
    const char *html = template_render(ctx, template_path, view);
    if (html)
        respond(request, http_status_of(ctx->error.kind), "text/html; charset=utf-8", bytes_of(html));
}
