// What the request's cluster has only partly applied.
#pragma once

#include "base/template.h"
#include "http/request.h"

// Sets `gaps.PART` for each, and `gaps_pill` where no operation is on its way to close one of them.
void gaps_add(Request *request, View *view);
