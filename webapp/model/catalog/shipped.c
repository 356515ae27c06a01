#include "model/catalog/shipped.h"

#include "db/db.h"
#include "model/catalog/catalog.h"
#include "model/catalog/image.h"

// True the first time.
static bool note_offered(Context *ctx, const char *name) {
    return db_change(ctx, "insert into shipped_images values ($1) on conflict do nothing", PARAMS(name));
}

bool shipped_load_all(Context *ctx) {
    const json_t *catalog = catalog_read_shipped(ctx);
    if (catalog)
        catalog_import(ctx, catalog);
    return !failed(ctx) && db_run(ctx, "update images set worked_on = providers where not untested", NO_PARAMS) &&
           db_run(ctx, "insert into shipped_images select name from images on conflict do nothing", NO_PARAMS);
}

// False for one that an operator has removed.
static bool provide_family(Context *ctx, const json_t *family) {
    Row row;
    if (db_find(ctx, "select retired_at from image_families where name = $1 order by retired_at nulls first limit 1",
                PARAMS(json_get_text(family, "name")), &row))
        return row_is_null(row, "retired_at");
    json_t *values = json_keep(ctx->arena, json_deep_copy(family));
    json_object_del(values, "versions");
    return catalog_entry_add(ctx, &CATALOG_FAMILIES, values) != NULL;
}

// Whether the version is one of the family's in the file, and installs just what it does there.
static bool is_as_shipped(Context *ctx, const Image *image, const json_t *family) {
    const json_t *versions = json_object_get(family, "versions");
    for (size_t v = 0; v < json_array_size(versions); v++) {
        const json_t *version = json_array_get(versions, v);
        if (text_equal(json_get_text(version, "name"), image->name))
            return db_exists(
                ctx,
                "select from images where id = $1 and packages <@ $2 and packages @> $2 and sources = '[]'"
                " and sealed_setup_script is null and not exists (select from image_files where image_id = $1)",
                PARAMS(DB_INT(image->id), db_array(ctx->arena, json_get_texts(ctx->arena, version, "packages"))));
    }
    return false;
}

// A tried version counts as having worked, and so becomes the default, unless that would push aside an operator's own
// version or choice, or need another operating system on the machines.
static void vouch_for(Context *ctx, const Image *image, const json_t *family) {
    FOR_EACH_TEXT (provider, image->providers) {
        const Image *usual = image_default_for(ctx, &(Plan){.provider = provider, .site = ""});
        if (usual && text_equal(usual->release, image->release) && is_as_shipped(ctx, usual, family))
            db_run(ctx, "update images set worked_on = worked_on || $2::text where id = $1",
                   PARAMS(DB_INT(image->id), provider));
    }
}

static void offer(Context *ctx, const json_t *family, json_t *version) {
    const char *name = json_get_text(version, "name");
    if (!note_offered(ctx, name) || db_exists(ctx, "select from images where name = $1", PARAMS(name)) ||
        !provide_family(ctx, family))
        return;
    json_object_set_new(version, "family", json_text(json_get_text(family, "name")));
    const Image *image = catalog_entry_add(ctx, &CATALOG_IMAGES, version) ? image_named(ctx, name) : NULL;
    if (image && !image->untested)
        vouch_for(ctx, image, family);
}

bool shipped_add_new_images(Context *ctx) {
    const json_t *families = json_object_get(catalog_read_shipped(ctx), "image_families");
    for (size_t f = 0; f < json_array_size(families); f++) {
        const json_t *family = json_array_get(families, f);
        const json_t *versions = json_object_get(family, "versions");
        for (size_t v = 0; v < json_array_size(versions) && !failed(ctx); v++)
            offer(ctx, family, json_array_get(versions, v));
    }
    return !failed(ctx);
}
