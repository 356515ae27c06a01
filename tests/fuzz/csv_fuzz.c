// CSV, read and written.
#include "base/csv.h"
#include "support/fuzz.h"

enum {
    ROW_LIMIT = 20
};

static const CsvColumn COLUMNS[] = {{"login|user", true}, {"key", false}};

static bool read_table(Context *ctx, Bytes file, CsvTable *table) {
    return accepted(ctx, csv_read(ctx, "file", file, COLUMNS, COUNT_OF(COLUMNS), ROW_LIMIT, table));
}

static void check_rows(const CsvTable *table) {
    CHECK(table->rows.count >= 1 && table->rows.count <= ROW_LIMIT);
    for (size_t i = 0; i < table->rows.count; i++) {
        CHECK(table->rows.items[i].line > (i ? table->rows.items[i - 1].line : 1));
        for (size_t column = 0; column < COUNT_OF(COLUMNS); column++)
            CHECK(table->rows.items[i].cells[column] && is_text(table->rows.items[i].cells[column]));
    }
}

static const char *without_apostrophes(Arena *arena, const char *text) {
    return unicode_tidy(arena, text_join(arena, text_split(arena, text, '\''), ""));
}

// A written cell stays one cell, is no formula, and gains nothing but apostrophes.
static void check_written(Context *ctx, const char *cell) {
    Buffer file = {.arena = ctx->arena};
    buffer_add(&file, "sep=,\nlogin,key\n");
    csv_write_row(&file, (const char *[]){"ada", cell}, 2);
    CsvTable table;
    CHECK(read_table(ctx, buffer_bytes(&file), &table) && table.rows.count == 1);
    const char *read = table.rows.items[0].cells[1];
    CHECK(strspn(read, "=+-@") == 0);
    CHECK(text_equal(without_apostrophes(ctx->arena, read), without_apostrophes(ctx->arena, cell)));
}

void fuzz(Context *ctx, Bytes input) {
    CsvTable table;
    if (!read_table(ctx, input, &table))
        return;
    check_rows(&table);
    check_written(ctx, table.rows.items[0].cells[0]);
}
