// A dialog that asks one question, and posts to its own address.
#pragma once

#include "pages/kit/frame.h"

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
