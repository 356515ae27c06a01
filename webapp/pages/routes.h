// The console's side of the route table.
#pragma once

#include "http/route.h"

extern const Route *const page_tables[];

// Shows the context's failure, inside the frame where the request got that far. It may make no query after a fatal one.
void page_show_error(Request *request);
