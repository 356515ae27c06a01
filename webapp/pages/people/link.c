#include "pages/people/link.h"

#include "pages/kit/dialog.h"

void link_send(Request *request, NavEntry current, const char *done_url, const char *name, const char *link) {
    View *view = dialog_view(request, current, done_url);
    view_set(view, "name", text_lower(request->arena, name));
    view_set(view, "link", link);
    view_set_int(view, "days", PASSWORD_LINK_DAYS);
    frame_send(request, "console/access/people/link.cs", view);
}
