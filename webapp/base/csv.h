// A table as a spreadsheet saves it or as people type it (no I/O): any common encoding and line end; commas,
// semicolons, tabs or bars; a `sep=` line; quotes; and titles, `#` comments and empty rows around the data.
#pragma once

#include "base/buffer.h"
#include "base/context.h"

enum {
    CSV_SIZE_LIMIT = 512 * 1024,
    CSV_COLUMN_LIMIT = 100
};

typedef struct {
    // The headings that mean this column, separated by "|"; messages use the first. Only letters and digits count, in
    // any case, so "ssh port" also finds "SSH_Port".
    const char *headings;
    bool required;
} CsvColumn;

typedef struct {
    int line;           // where the row starts in the file
    const char **cells; // one for each column that was asked for; tidied, and empty where the file has none
} CsvRow;

typedef struct {
    LIST_OF(CsvRow) rows;
    TextList ignored; // headings that mean no column; show them, since one may be misspelt
} CsvTable;

// The heading row is the one near the top that has every required column. Faults go to `field`, and name their line.
bool csv_read(Context *ctx, const char *field, Bytes file, const CsvColumn *columns, size_t column_count,
              size_t row_limit, CsvTable *table);

// A cell that a spreadsheet would take for a formula gets an apostrophe before it; so would a negative number.
void csv_write_row(Buffer *file, const char *const *cells, size_t count);
