#include "pages/kit/dialog.h"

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
