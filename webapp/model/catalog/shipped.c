#include "model/catalog/shipped.h"

#include "db/db.h"
#include "model/catalog/catalog.h"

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

static void offer(Context *ctx, const json_t *family, json_t *version) {
    const char *name = json_get_text(version, "name");
    if (!note_offered(ctx, name) || db_exists(ctx, "select from images where name = $1", PARAMS(name)) ||
        !provide_family(ctx, family))
        return;
    json_object_set_new(version, "family", json_text(json_get_text(family, "name")));
    catalog_entry_add(ctx, &CATALOG_IMAGES, version);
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
