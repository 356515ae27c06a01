// What the dialogs that take something from a person share: the list of the ways in that end, and the choice to keep
// one.
#pragma once

#include "model/access/revocation.h"
#include "web/kit/kit.h"

// Makes a dialog's change, or with `is_preview` only tries it.
typedef bool RevokingChange(Request *request, const void *subject, Revocation *revocation);

// True where the form was sent, and the change is made with its choices.
bool ways_in_submit(Request *request, RevokingChange *change, const void *subject);

// Adds what the change would end, for the macro `ways_in_field`. A refusal disables the dialog's button.
void ways_in_add_preview(Request *request, View *view, RevokingChange *change, const void *subject);

// A confirmation with that list.
void ways_in_confirm(Request *request, NavEntry current, const char *fallback, const Confirmation *confirmation,
                     RevokingChange *change, const void *subject);

// For admins, and the macro `ways_in_warnings`: what outlives a role, and what has yet to reach its cluster.
void ways_in_add_warnings(Request *request, View *view, Id project_id);
