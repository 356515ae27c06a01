#include "model/image_file.h"

#include "base/secret.h"
#include "db/db.h"

ImageFileList image_file_list(Context *ctx, Id image_id) {
    Rows rows = db_query(ctx, "select * from image_files where image_id = $1 order by name", PARAMS(DB_INT(image_id)));
    ImageFileList files = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &files) = (ImageFile){row_int(row, "id"), row_text(row, "name"), row_int(row, "size"),
                                                     row_text(row, "sha256"), row_time(row, "added_at")};
    }
    return files;
}

// In a context of its own, so that only one piece is ever held twice.
static bool read_piece(Context *ctx, Id file_id, int64_t position, Buffer *content) {
    Context *scratch = context_new(ctx->settings, ctx->db);
    Row row;
    Bytes piece;
    bool found = db_find(scratch,
                         "select translate(encode(content, 'base64'), E'\\n', '') as content from image_file_pieces"
                         " where file_id = $1 and position = $2",
                         PARAMS(DB_INT(file_id), DB_INT(position)), &row) &&
                 base64_decode(scratch->arena, row_text(row, "content"), &piece);
    if (found)
        buffer_add_bytes(content, piece.data, piece.size);
    if (failed(scratch))
        fail(ctx, scratch->error.kind, "%s", scratch->error.message);
    context_free(scratch);
    return found;
}

bool image_file_read(Context *ctx, const ImageFile *file, Bytes *content) {
    size_t capacity = (size_t)file->size + 2;
    Buffer whole = {.arena = ctx->arena, .data = arena_alloc(ctx->arena, capacity, 1), .capacity = capacity};
    for (int64_t position = 0; (int64_t)whole.size < file->size; position++)
        if (!read_piece(ctx, file->id, position, &whole))
            return fail(ctx, ERROR_NOT_FOUND, "%s was removed from its image", file->name);
    *content = buffer_bytes(&whole);
    return true;
}
