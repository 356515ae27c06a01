// A dialog is a page of its own, which scripts lay over the page that links to it. They name that page in `back`.
#pragma once

#include "web/kit/frame.h"

// Where Cancel and success lead: the page that opened the dialog, or else `fallback`.
const char *dialog_back_url(const Request *request, const char *fallback);

// A framed view with `dialog.back_url`, and `dialog.url`, which is where its form posts: its own path.
View *dialog_view(Request *request, NavEntry current, const char *fallback);

// Disables the button, and says why. NULL does nothing.
void dialog_block(View *view, const char *obstacle);

// A dialog that asks one question, and posts to its own address.
typedef struct {
    const char *title;
    const char *question;
    const char *effect;   // may be NULL
    const char *obstacle; // disables the button; may be NULL
    const char *button;
    bool is_destructive;
} Confirmation;

// `fallback` is as for `dialog_view`.
void confirm_send(Request *request, NavEntry current, const char *fallback, const Confirmation *confirmation);
