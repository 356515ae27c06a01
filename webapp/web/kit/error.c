#include "web/kit/error.h"

#include "web/kit/kit.h"

typedef struct {
    const char *title;
    const char *icon;
} ErrorLook;

static const ErrorLook USUAL_LOOK = {"That did not work", "triangle-alert"};

static const ErrorLook LOOKS[ERROR_UNAVAILABLE + 1] = {
    [ERROR_SIGNED_OUT] = {"You are signed out", "lock"},
    [ERROR_FORBIDDEN] = {"Not allowed", "lock"},
    [ERROR_NOT_FOUND] = {"Not found", "search-x"},
    [ERROR_TOO_OFTEN] = {"Too many attempts", "clock"},
    [ERROR_INTERNAL] = {"Something went wrong", "triangle-alert"},
    [ERROR_UNAVAILABLE] = {"The console is unavailable", "unplug"},
};

void page_show_error(Request *request) {
    Context *ctx = request->ctx;
    bool framed = request->user && !failed_fatally(ctx);
    View *view = framed ? frame_view(request, NAV_NONE) : view_new(request->arena);
    const ErrorLook *look = LOOKS[ctx->error.kind].title ? &LOOKS[ctx->error.kind] : &USUAL_LOOK;
    view_set(view, "title", look->title);
    view_set(view, "symbol", look->icon);
    view_set(view, "request_id", ctx->actor.request_id);
    if (ctx->error.kind == ERROR_UNAVAILABLE && request_is_read(request))
        view_set(view, "again_url", request->target);
    page_send(request, "console/kit/error.cs", view);
}
