#include "model/catalog/image_file.h"

#include "base/secret.h"
#include "db/db.h"
#include "model/access/audit.h"
#include "model/catalog/deb.h"
#include "model/catalog/image.h"

enum {
    PIECE_SIZE = 1024 * 1024
};

static const Pattern FILE_NAME = {"^[A-Za-z0-9][A-Za-z0-9._+~%-]*\\.deb$", 200,
                                  "letters, digits and . _ + ~ % -, ending in .deb"};

ImageFileList image_file_list(Context *ctx, Id image_id) {
    Rows rows = db_query(ctx, "select * from image_files where image_id = $1 order by name", PARAMS(DB_INT(image_id)));
    ImageFileList files = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &files) = (ImageFile){row_int(row, "id"), row_text(row, "name"), row_int(row, "size"),
                                                     row_text(row, "sha256"), row_time(row, "added_at")};
    return files;
}

// Each piece is handled in a context of its own, so that only one is ever held twice.
static void end_scratch(Context *ctx, Context *scratch) {
    if (failed(scratch))
        fail(ctx, scratch->error.kind, "%s", scratch->error.message);
    context_free(scratch);
}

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
    end_scratch(ctx, scratch);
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

static void write_pieces(Context *ctx, Id file_id, Bytes content) {
    for (size_t at = 0; at < content.size && !failed(ctx); at += PIECE_SIZE) {
        Context *scratch = context_new(ctx->settings, ctx->db);
        Bytes piece = {content.data + at, content.size - at < PIECE_SIZE ? content.size - at : PIECE_SIZE};
        db_run(scratch, "insert into image_file_pieces values ($1, $2, decode($3, 'base64'))",
               PARAMS(DB_INT(file_id), DB_INT((int64_t)(at / PIECE_SIZE)), base64_encode(scratch->arena, piece)));
        end_scratch(ctx, scratch);
    }
}

const char *image_file_obstacle(Context *ctx, const CatalogEntry *image) {
    if (text_list_has(json_get_texts(ctx->arena, image->values, "providers"), "local"))
        return "Local nodes cannot take .deb files. Add a version that is for the pool provider only.";
    TextList dependents = catalog_entry_dependents(ctx, image);
    return dependents.count ? text_format(ctx->arena, "Its files cannot be changed under %s. Add another version.",
                                          catalog_name_users(ctx->arena, dependents))
                            : NULL;
}

// 0 on failure.
static Id lock_image(Context *ctx, const char *name) {
    const CatalogEntry *image = catalog_entry_lock(ctx, &CATALOG_IMAGES, name);
    const char *obstacle = image ? image_file_obstacle(ctx, image) : NULL;
    if (obstacle)
        fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    return image && !failed(ctx) ? image->id : 0;
}

static bool check_package(Context *ctx, const char *name, Bytes content) {
    if (content.size > IMAGE_FILE_LIMIT)
        return fail_field(ctx, "file", "A package may have at most %d MiB", IMAGE_FILE_LIMIT / 1024 / 1024);
    const char *fault = deb_fault(ctx->arena, content);
    if (fault)
        return fail_field(ctx, "file", "This is not a whole Debian package: it %s", fault);
    return pattern_check(ctx, "file", "file name", &FILE_NAME, name);
}

static bool delete_file(Context *ctx, Id image_id, const char *name) {
    return db_change(ctx, "delete from image_files where image_id = $1 and name = $2", PARAMS(DB_INT(image_id), name));
}

bool image_file_add(Context *ctx, const char *image_name, const char *name, Bytes content) {
    db_begin(ctx);
    Id image_id = lock_image(ctx, image_name);
    if (image_id && check_package(ctx, name, content)) {
        delete_file(ctx, image_id, name);
        if (image_file_list(ctx, image_id).count >= IMAGE_FILE_COUNT_LIMIT)
            fail_field(ctx, "file", "A version may have at most %d files", IMAGE_FILE_COUNT_LIMIT);
        const char *digest = secret_digest(ctx->arena, content);
        Id id = db_int(ctx,
                       "insert into image_files (image_id, name, size, sha256, added_at) values ($1, $2, $3, $4, $5)"
                       " returning id",
                       PARAMS(DB_INT(image_id), name, DB_INT((int64_t)content.size), digest, DB_TIME(ctx->now)));
        write_pieces(ctx, id, content);
        image_forget_worked(ctx, image_id);
        audit_record(ctx, 0, "image.add-file", image_name, text_format(ctx->arena, "%s, SHA-256 %s", name, digest));
    }
    return db_end(ctx);
}

bool image_file_remove(Context *ctx, const char *image_name, const char *name) {
    db_begin(ctx);
    Id image_id = lock_image(ctx, image_name);
    if (image_id && delete_file(ctx, image_id, name) && image_forget_worked(ctx, image_id))
        audit_record(ctx, 0, "image.remove-file", image_name, name);
    else
        fail(ctx, ERROR_NOT_FOUND, "This version has no such file");
    return db_end(ctx);
}
