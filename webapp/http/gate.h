// Before nginx takes in a large body, it asks here whether the sender may send it. See conf/nginx/site.conf.
#pragma once

#include "http/route.h"

// Whether nginx asks about the request, of which it then sends only the head.
bool gate_is_asked(const Request *request);

// Answers 204 to let the body in, and 401 or 403 to refuse it.
void gate_answer(Request *request, const Site *site);
