// CSV that is safe to open in a spreadsheet.
#pragma once

#include "base/buffer.h"

// A cell that a spreadsheet would take for a formula gets an apostrophe before it; so would a negative number.
void csv_write_row(Buffer *file, const char *const *cells, size_t count);
