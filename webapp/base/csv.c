#include "base/csv.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "base/text.h"
#include "base/unicode.h"

enum {
    HEADING_SEARCH_ROWS = 20
};

static const char SEPARATORS[] = ",;\t|";
static const char WORKBOOK_MARK[] = "PK\3\4";
static const char HOW_TO_SAVE[] = "In a spreadsheet, choose Save As and then CSV UTF-8";

typedef struct {
    Context *ctx;
    const char *field;
    const char *at;
    int line;
    char separator;
    const char *fault; // of the record last read
} Reader;

typedef struct {
    int line;
    TextList cells;
} Record;

typedef struct {
    Reader rest;
    Record record;
    int *column_at; // for each cell, the column that it means, or -1
    size_t known;
} Heading;

static void read_quoted(Reader *reader, Buffer *cell) {
    for (reader->at++; *reader->at; reader->at++) {
        if (*reader->at == '"' && *++reader->at != '"')
            return;
        reader->line += *reader->at == '\n';
        buffer_add_char(cell, *reader->at);
    }
    reader->fault = "a quote is opened and never closed";
}

static const char *read_cell(Reader *reader) {
    Buffer cell = {.arena = reader->ctx->arena};
    reader->at += strspn(reader->at, " ");
    if (*reader->at == '"')
        read_quoted(reader, &cell);
    size_t length = strcspn(reader->at, (char[]){reader->separator, '\n', '\0'});
    if (!length && !cell.size)
        return "";
    buffer_add_bytes(&cell, reader->at, length);
    reader->at += length;
    return unicode_tidy(cell.arena, buffer_text(&cell));
}

// The next record that holds anything, without the empty cells at its end. False at the end of the file.
static bool read_record(Reader *reader, Record *record) {
    *record = (Record){0};
    while (*reader->at && !record->cells.count) {
        record->line = reader->line;
        size_t filled = 0;
        if (text_starts_with(reader->at, "# ") || text_starts_with(reader->at, "```")) // a fence, pasted from a chat
            reader->at += strcspn(reader->at, "\n");
        do {
            const char *cell = read_cell(reader);
            if (record->cells.count < CSV_COLUMN_LIMIT)
                text_list_add(reader->ctx->arena, &record->cells, cell);
            else if (*cell)
                reader->fault = "there are more than 100 columns";
            filled = *cell ? record->cells.count : filled;
        } while (*reader->at && *reader->at++ == reader->separator);
        reader->line++;
        record->cells.count = filled;
    }
    return record->cells.count > 0;
}

static const char *essence_of(Arena *arena, const char *heading) {
    Buffer essence = {.arena = arena};
    for (const char *at = heading; *at; at++)
        if (isalnum((unsigned char)*at) || *at == '|')
            buffer_add_char(&essence, (char)tolower((unsigned char)*at));
    return buffer_text(&essence);
}

static int column_meant(Arena *arena, const char *cell, const TextList *spellings, size_t count) {
    const char *essence = essence_of(arena, cell);
    for (size_t i = 0; i < count; i++)
        if (text_list_has(spellings[i], essence))
            return (int)i;
    return -1;
}

// How many cells of the record are known headings; 0 where a required one is missing.
static size_t match_heading(Heading *heading, const CsvColumn *columns, const TextList *spellings, size_t count) {
    Arena *arena = heading->rest.ctx->arena;
    TextList cells = heading->record.cells;
    bool *found = ARENA_ARRAY(arena, bool, count);
    size_t known = 0;
    heading->column_at = ARENA_ARRAY(arena, int, cells.count);
    for (size_t i = 0; i < cells.count; i++) {
        heading->column_at[i] = column_meant(arena, cells.items[i], spellings, count);
        if (heading->column_at[i] >= 0) {
            found[heading->column_at[i]] = true;
            known++;
        }
    }
    for (size_t i = 0; i < count; i++)
        if (columns[i].required && !found[i])
            return 0;
    return known;
}

// Tries each separator on the first rows, and takes the reading with the most known headings.
static Heading find_heading(Reader start, const char *separators, const CsvColumn *columns, size_t count) {
    Arena *arena = start.ctx->arena;
    TextList *spellings = ARENA_ARRAY(arena, TextList, count);
    for (size_t i = 0; i < count; i++)
        spellings[i] = text_split(arena, essence_of(arena, columns[i].headings), '|');
    Heading best = {0};
    for (const char *separator = separators; *separator; separator++) {
        Heading tried = {.rest = start};
        tried.rest.separator = *separator;
        for (int row = 0; row < HEADING_SEARCH_ROWS && read_record(&tried.rest, &tried.record); row++) {
            tried.known = match_heading(&tried, columns, spellings, count);
            best = tried.known > best.known ? tried : best;
        }
    }
    return best;
}

static const char *column_name(Arena *arena, const CsvColumn *column) {
    return text_slice(arena, column->headings, strcspn(column->headings, "|"));
}

static bool fail_headless(Context *ctx, const char *field, const CsvColumn *columns, size_t count) {
    TextList required = {0};
    TextList all = {0};
    for (size_t i = 0; i < count; i++) {
        text_list_add(ctx->arena, &all, column_name(ctx->arena, &columns[i]));
        if (columns[i].required)
            text_list_add(ctx->arena, &required, all.items[i]);
    }
    const char *needed =
        required.count ? text_format(ctx->arena, " with %s", text_join(ctx->arena, required, ", ")) : "";
    return fail_field(ctx, field, "The file needs a row of headings%s. Those that Drover reads are: %s", needed,
                      text_join(ctx->arena, all, ", "));
}

static bool check_heading(const Heading *heading, CsvTable *table) {
    Context *ctx = heading->rest.ctx;
    TextList cells = heading->record.cells;
    for (size_t i = 0; i < cells.count; i++) {
        if (heading->column_at[i] < 0 && *cells.items[i])
            text_list_add(ctx->arena, &table->ignored, cells.items[i]);
        for (size_t earlier = 0; earlier < i && heading->column_at[i] >= 0; earlier++)
            if (heading->column_at[earlier] == heading->column_at[i])
                return fail_field(ctx, heading->rest.field,
                                  "Line %d: the headings \"%s\" and \"%s\" mean the same column. Rename or remove one",
                                  heading->record.line, cells.items[earlier], cells.items[i]);
    }
    return true;
}

// Files that were joined end to end have their headings more than once.
static bool repeats_heading(const Heading *heading, Record record) {
    for (size_t i = 0; i < record.cells.count; i++)
        if (strcasecmp(record.cells.items[i], heading->record.cells.items[i]) != 0)
            return false;
    return record.cells.count == heading->record.cells.count;
}

static CsvRow row_of(const Heading *heading, Record record, size_t column_count) {
    CsvRow row = {record.line, ARENA_ARRAY(heading->rest.ctx->arena, const char *, column_count)};
    for (size_t i = 0; i < column_count; i++)
        row.cells[i] = "";
    for (size_t i = 0; i < record.cells.count; i++)
        if (heading->column_at[i] >= 0)
            row.cells[heading->column_at[i]] = record.cells.items[i];
    return row;
}

static bool read_rows(Heading *heading, size_t column_count, size_t row_limit, CsvTable *table) {
    Reader *reader = &heading->rest;
    Context *ctx = reader->ctx;
    Record record;
    while (read_record(reader, &record) || reader->fault) {
        if (reader->fault)
            return fail_field(ctx, reader->field, "Line %d: %s", record.line, reader->fault);
        if (record.cells.count > heading->record.cells.count)
            return fail_field(ctx, reader->field,
                              "Line %d has %zu cells, but there are %zu headings. Put quotes around a cell that holds "
                              "the separator",
                              record.line, record.cells.count, heading->record.cells.count);
        if (repeats_heading(heading, record))
            continue;
        if (table->rows.count == row_limit)
            return fail_field(ctx, reader->field, "Line %d: a file may have at most %zu rows", record.line, row_limit);
        *LIST_PUSH(ctx->arena, &table->rows) = row_of(heading, record, column_count);
    }
    return table->rows.count || fail_field(ctx, reader->field, "The file has headings, but no rows below them");
}

// Excel's first line, such as `sep=;`, which it may quote.
static const char *separators_of(Arena *arena, const char *text) {
    text += *text == '"';
    return strncasecmp(text, "sep=", 4) == 0 && ispunct((unsigned char)text[4]) ? text_slice(arena, text + 4, 1)
                                                                                : SEPARATORS;
}

bool csv_read(Context *ctx, const char *field, Bytes file, const CsvColumn *columns, size_t column_count,
              size_t row_limit, CsvTable *table) {
    *table = (CsvTable){0};
    if (file.size > CSV_SIZE_LIMIT)
        return fail_field(ctx, field, "The file may have at most %d KiB", CSV_SIZE_LIMIT / 1024);
    if (!file.size)
        return fail_field(ctx, field, "The file is empty");
    if (file.size >= strlen(WORKBOOK_MARK) && memcmp(file.data, WORKBOOK_MARK, strlen(WORKBOOK_MARK)) == 0)
        return fail_field(ctx, field, "This is not a text file. %s", HOW_TO_SAVE);
    const char *text = unicode_from_file(ctx->arena, file);
    if (!text)
        return fail_field(ctx, field, "%s. %s", unicode_file_fault(ctx->arena, file), HOW_TO_SAVE);
    Reader start = {.ctx = ctx, .field = field, .at = text, .line = 1};
    Heading heading = find_heading(start, separators_of(ctx->arena, text), columns, column_count);
    if (!heading.known)
        return fail_headless(ctx, field, columns, column_count);
    return check_heading(&heading, table) && read_rows(&heading, column_count, row_limit, table);
}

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
