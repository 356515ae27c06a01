// Answers in HTML.
#pragma once

#include "base/template.h"
#include "http/request.h"

// Renders the template and answers with it. It adds `csrf_token`, a fresh `submit_token`, `preview_ids` and the
// session's `notice` to the view. Where the context has failed it also adds `error.message` and the list `error.fields`
// (`field`, `message`), and answers with the failure's status.
void page_send(Request *request, const char *template_path, View *view);
