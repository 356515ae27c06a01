#include "base/csv_write.h"

#include <string.h>

#include "base/text.h"

static void write_cell(Buffer *file, const char *cell) {
    const char *first = cell + strspn(cell, " \t\r\n");
    bool like_formula = *first && strchr("=+-@", *first);
    // Semicolons and tabs too, since spreadsheets in many countries split at them.
    bool quoted = like_formula || strpbrk(cell, "\",;\t\r\n");
    buffer_add(file, quoted ? "\"" : "");
    buffer_add(file, like_formula ? "'" : "");
    for (; *cell; cell++) {
        buffer_add(file, *cell == '"' ? "\"" : "");
        buffer_add_char(file, *cell);
        // Such a spreadsheet may ignore the quotes, and start a new cell here.
        buffer_add(file, strchr(";\t\r\n", *cell) && cell[1] && strchr("=+-@", cell[1]) ? "'" : "");
    }
    buffer_add(file, quoted ? "\"" : "");
}

void csv_write_row(Buffer *file, const char *const *cells, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_add(file, i ? "," : "");
        write_cell(file, text_or(cells[i], ""));
    }
    buffer_add(file, "\r\n");
}
