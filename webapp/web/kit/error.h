// The error page.
#pragma once

#include "http/request.h"

// Shows the context's failure, inside the frame where the request got that far. It may make no query after a fatal one.
void page_show_error(Request *request);
