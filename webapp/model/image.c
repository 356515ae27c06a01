#include "model/image.h"

#include "db/db.h"

#define SELECT_IMAGES                                                                                                  \
    "select i.*, f.name as family, f.title as family_title, f.description as family_description,"                      \
    "  i.position = (select max(position) from images where family_id = f.id) as latest"                               \
    " from images i join image_families f on f.id = i.family_id"

static ImageList read_images(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    ImageList images = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &images) = (Image){
            .id = row_int(row, "id"),
            .name = row_text(row, "name"),
            .family = row_text(row, "family"),
            .family_title = row_text(row, "family_title"),
            .family_description = row_text(row, "family_description"),
            .release = row_text(row, "release"),
            .slurm_version = row_text(row, "slurm_version"),
            .packages = row_texts(row, "packages"),
            .latest = row_bool(row, "latest"),
        };
    }
    return images;
}

ImageList image_list(Context *ctx) {
    return read_images(ctx, SELECT_IMAGES " order by f.id, i.position desc", NO_PARAMS);
}

Image *image_get(Context *ctx, Id id) {
    ImageList images = read_images(ctx, SELECT_IMAGES " where i.id = $1", PARAMS(DB_INT(id)));
    if (!images.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such image");
    return images.items;
}

Image *image_named(Context *ctx, const char *name) {
    if (text_is_empty(name))
        return image_list(ctx).items;
    return read_images(ctx, SELECT_IMAGES " where i.name = $1", PARAMS(name)).items;
}
