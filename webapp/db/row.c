#include <libpq-fe.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/log.h"
#include "db/db.h"

Row rows_at(Rows rows, size_t index) {
    return (Row){.result = rows.result, .arena = rows.arena, .index = (int)index};
}

const char *row_text(Row row, const char *column) {
    for (int i = 0, count = PQnfields(row.result); i < count; i++) {
        const char *name = PQfname(row.result, i);
        if (*name == *column && strcmp(name, column) == 0)
            return PQgetisnull(row.result, row.index, i) ? NULL : PQgetvalue(row.result, row.index, i);
    }
    log_error("a query lacks the column %s", column);
    abort();
}

bool row_is_null(Row row, const char *column) {
    return !row_text(row, column);
}

int64_t row_int(Row row, const char *column) {
    return strtoll(text_or(row_text(row, column), "0"), NULL, 10);
}

int64_t row_int_or(Row row, const char *column, int64_t if_null) {
    return row_is_null(row, column) ? if_null : row_int(row, column);
}

double row_real(Row row, const char *column) {
    return strtod(text_or(row_text(row, column), "0"), NULL);
}

bool row_bool(Row row, const char *column) {
    return text_equal(row_text(row, column), "t");
}

Time row_time(Row row, const char *column) {
    Time time;
    return clock_parse(row_text(row, column), &time) ? time : 0;
}

// Postgres prints an array as {plain,"quoted \" text",NULL}.
TextList row_texts(Row row, const char *column) {
    TextList items = {0};
    const char *at = text_or(row_text(row, column), "{}") + 1;
    while (*at && *at != '}') {
        Buffer item = {.arena = row.arena};
        bool quoted = *at == '"';
        for (at += quoted; *at && !strchr(quoted ? "\"" : ",}", *at); at++) {
            at += *at == '\\' && at[1];
            buffer_add_char(&item, *at);
        }
        at += *at == '"';
        at += *at == ',';
        text_list_add(row.arena, &items, !quoted && text_equal(item.data, "NULL") ? NULL : buffer_text(&item));
    }
    return items;
}
