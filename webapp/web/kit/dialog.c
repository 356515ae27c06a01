#include "web/kit/dialog.h"

#include "http/url.h"

const char *dialog_back_url(const Request *request, const char *fallback) {
    const char *back = form_raw(request_is_read(request) ? &request->query : &request->form, "back");
    return back && url_is_local(back) ? back : fallback;
}

View *dialog_view(Request *request, NavEntry current, const char *fallback) {
    View *view = frame_view(request, current);
    view_set(view, "dialog.url", request->path);
    view_set(view, "dialog.back_url", dialog_back_url(request, fallback));
    return view;
}

void confirm_send(Request *request, NavEntry current, const char *fallback, const Confirmation *confirmation) {
    View *view = dialog_view(request, current, fallback);
    view_set(view, "ask.title", confirmation->title);
    view_set(view, "ask.question", confirmation->question);
    view_set(view, "ask.effect", confirmation->effect);
    view_set(view, "ask.button", confirmation->button);
    view_set(view, "ask.style", confirmation->is_destructive ? "danger" : "primary");
    dialog_block(view, confirmation->obstacle);
    frame_send(request, "console/kit/confirm.cs", view);
}

void dialog_block(View *view, const char *obstacle) {
    view_set(view, "dialog.obstacle", obstacle);
    view_set_flag(view, "dialog.blocked", obstacle != NULL);
}
