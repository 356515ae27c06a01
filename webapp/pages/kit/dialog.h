// A dialog is a page of its own, which scripts lay over the page that links to it. They name that page in `back`.
#pragma once

#include "pages/kit/frame.h"

// Where Cancel and success lead: the page that opened the dialog, or else `fallback`.
const char *dialog_back_url(const Request *request, const char *fallback);

// A framed view with `dialog.back_url`, and `dialog.url`, which is where its form posts: its own path.
View *dialog_view(Request *request, NavEntry current, const char *fallback);
