#include "pages/kit/confirm.h"

#include "pages/kit/dialog.h"

void confirm_send(Request *request, NavEntry current, const char *fallback, const Confirmation *confirmation) {
    View *view = dialog_view(request, current, fallback);
    view_set(view, "ask.title", confirmation->title);
    view_set(view, "ask.question", confirmation->question);
    view_set(view, "ask.effect", confirmation->effect);
    view_set(view, "ask.button", confirmation->button);
    view_set(view, "ask.style", confirmation->is_destructive ? "danger" : "primary");
    view_set(view, "dialog.obstacle", confirmation->obstacle);
    view_set_flag(view, "dialog.blocked", confirmation->obstacle != NULL);
    frame_send(request, "console/kit/confirm.cs", view);
}
