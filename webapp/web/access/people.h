// The one showing of a one-time link.
#pragma once

#include "web/kit/frame.h"

// `done_url` is where the dialog leads.
void link_send(Request *request, NavEntry current, const char *done_url, const char *name, const char *link);
