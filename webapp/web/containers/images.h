// The request's cluster's container runtimes, for the macro in containers/macros/runtimes.cs.
#pragma once

#include "base/template.h"
#include "http/request.h"

// Sets `runtimes`, whose `url` is that of the Containers page.
void runtimes_add(Request *request, View *view);
