#include "model/log_intake.h"

#include <inttypes.h>
#include <string.h>

#include "base/unicode.h"

LogPlace log_place(Context *ctx, Id node_id, const LogKind *kind) {
    Row row;
    if (db_find(ctx, "select inode, position from node_logs where node_id = $1 and name = $2",
                PARAMS(DB_INT(node_id), kind->name), &row))
        return (LogPlace){row_text(row, "inode"), row_int(row, "position")};
    return (LogPlace){"0", 0};
}

static const char *as_line(Arena *arena, const char *start, size_t size) {
    size -= size && start[size - 1] == '\r';
    if (size <= LOG_LINE_LIMIT)
        return unicode_scrub(arena, (Bytes){start, size});
    return text_format(arena, "%s…", unicode_scrub(arena, (Bytes){start, LOG_LINE_LIMIT}));
}

// Gives the bytes used. A line that is still being written waits for the next read, unless it is too long already.
static size_t split_lines(Arena *arena, Bytes text, TextList *lines) {
    size_t used = 0;
    while (used < text.size) {
        const char *start = text.data + used;
        const char *end = memchr(start, '\n', text.size - used);
        size_t size = end ? (size_t)(end - start) : text.size - used;
        if (!end && size <= LOG_LINE_LIMIT)
            break;
        text_list_add(arena, lines, as_line(arena, start, size));
        used += size + (end != NULL);
    }
    return used;
}

bool log_append(Context *ctx, Id node_id, const LogKind *kind, LogPlace start, int64_t skipped, Bytes text) {
    TextList lines = {0};
    if (skipped)
        text_list_add(ctx->arena, &lines,
                      text_format(ctx->arena, "[Drover left out %" PRId64 " bytes here; the node has them]", skipped));
    int64_t position = start.position + (int64_t)split_lines(ctx->arena, text, &lines);
    if (lines.count > LOG_LINES_KEPT)
        lines = (TextList){.items = lines.items + lines.count - LOG_LINES_KEPT, .count = LOG_LINES_KEPT};
    int64_t count = (int64_t)lines.count;

    db_begin(ctx);
    int64_t last = db_int(
        ctx,
        "insert into node_logs as old (node_id, name, inode, position, last_number) values ($1, $2, $3, $4, $5)"
        " on conflict (node_id, name) do update set inode = $3, position = $4, last_number = old.last_number + $5"
        " returning last_number",
        PARAMS(DB_INT(node_id), kind->name, start.inode, DB_INT(position), DB_INT(count)));
    db_run(ctx,
           "insert into log_lines (node_id, name, number, read_at, text)"
           " select $1, $2, $3 + number, $4, text from unnest($5::text[]) with ordinality line (text, number)",
           PARAMS(DB_INT(node_id), kind->name, DB_INT(last - count), DB_TIME(ctx->now), db_array(ctx->arena, lines)));
    db_run(ctx, "delete from log_lines where node_id = $1 and name = $2 and number <= $3",
           PARAMS(DB_INT(node_id), kind->name, DB_INT(last - LOG_LINES_KEPT)));
    return db_end(ctx);
}

bool log_note_read(Context *ctx, Id node_id, const char *fault) {
    return db_run(
        ctx,
        "insert into log_reads as old (node_id, succeeded_at, fault) values ($1, $2, $3) on conflict (node_id)"
        " do update set succeeded_at = coalesce($2, old.succeeded_at), fault = $3",
        PARAMS(DB_INT(node_id), DB_TIME(fault ? 0 : ctx->now), fault));
}
