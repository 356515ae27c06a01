#include "model/catalog/image.h"

#include "base/json.h"
#include "db/db.h"

#define SELECT_IMAGES                                                                                                  \
    "select i.*, f.name as family, f.title as family_title, f.description as family_description,"                      \
    "  i.position = (select max(position) from images where family_id = f.id and retired_at is null) as latest"        \
    " from images i join image_families f on f.id = i.family_id"

static void read_alternatives(Context *ctx, Image *image, const char *text) {
    json_t *alternatives = json_parse(ctx, bytes_of(text));
    for (void *at = json_object_iter(alternatives); at; at = json_object_iter_next(alternatives, at)) {
        const char *package = json_object_iter_key(at);
        *LIST_PUSH(ctx->arena, &image->alternatives) =
            (ImageAlternative){package, json_get_texts(ctx->arena, alternatives, package)};
    }
}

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
            .os = row_text(row, "os"),
            .release = row_text(row, "release"),
            .slurm_version = row_text(row, "slurm_version"),
            .packages = row_texts(row, "packages"),
            .providers = row_texts(row, "providers"),
            .gpu = row_bool(row, "gpu"),
            .setup_script = row_text(row, "setup_script"),
            .untested = row_bool(row, "untested"),
            .notes = row_text(row, "notes"),
            .latest = row_bool(row, "latest"),
        };
        read_alternatives(ctx, &images.items[i], row_text(row, "alternatives"));
    }
    return images;
}

ImageList image_list(Context *ctx) {
    return read_images(ctx, SELECT_IMAGES " where i.retired_at is null order by f.id, i.position desc", NO_PARAMS);
}

Image *image_get(Context *ctx, Id id) {
    ImageList images = read_images(ctx, SELECT_IMAGES " where i.id = $1", PARAMS(DB_INT(id)));
    if (!images.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such image");
    return images.items;
}

static Image *hold(Context *ctx, const char *name) {
    return read_images(ctx, SELECT_IMAGES " where i.name = $1 and i.retired_at is null for share of i", PARAMS(name))
        .items;
}

Image *image_named(Context *ctx, const char *name) {
    if (!text_is_empty(name))
        return hold(ctx, name);
    ImageList images = image_list(ctx);
    return images.count ? hold(ctx, images.items[0].name) : NULL;
}

Image *image_default_for(Context *ctx, const Plan *plan) {
    ImageList images = image_list(ctx);
    FOR_EACH (image, images)
        if (!image_obstacle(ctx->arena, image, plan))
            return hold(ctx, image->name);
    return NULL;
}

const char *image_obstacle(Arena *arena, const Image *image, const Plan *plan) {
    if (text_list_has(image->providers, plan->provider))
        return NULL;
    return text_format(arena, "%s is not for %s sites, and this plan's machines are at the %s site %s", image->name,
                       plan->provider, plan->provider, plan->site);
}
