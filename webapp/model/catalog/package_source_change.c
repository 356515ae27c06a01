#include "model/catalog/package_source_change.h"

#include "db/db.h"
#include "model/catalog/package_source.h"
#include "model/catalog/signing_key.h"

json_t *package_source_find(Context *ctx, const CatalogEntry *image, const char *name) {
    const json_t *sources = json_object_get(image->values, "sources");
    json_t *source = json_array_get(sources, package_source_place(sources, name));
    if (!source)
        fail(ctx, ERROR_NOT_FOUND, "This version has no such package source");
    return source;
}

// Locks the version, and gives its sources but for the named one, whose place it notes. NULL on failure.
static json_t *other_sources(Context *ctx, const char *image_name, const char *name, size_t *place) {
    const CatalogEntry *image = catalog_entry_lock(ctx, &CATALOG_IMAGES, image_name);
    if (!image || (name && !package_source_find(ctx, image, name)))
        return NULL;
    json_t *sources = json_object_get(image->values, "sources");
    *place = package_source_place(sources, name);
    json_array_remove(sources, *place);
    return sources;
}

static void store(Context *ctx, const char *image, json_t *sources) {
    catalog_entry_edit(ctx, &CATALOG_IMAGES, image, JSON_MAKE(ctx->arena, "{sO}", "sources", sources));
}

bool package_source_save(Context *ctx, const char *image, const char *replaced, const json_t *values,
                         const Bytes *key_file) {
    json_t *given = json_keep(ctx->arena, json_deep_copy(values));
    size_t place = 0;
    db_begin(ctx);
    json_t *sources = other_sources(ctx, image, replaced, &place);
    if (sources && key_file) {
        SigningKey key = signing_key_read(ctx->arena, *key_file);
        json_object_set_new(given, "key", json_text(key.armoured));
        if (key.fault)
            fail_field(ctx, "key_file", "This file %s", key.fault);
    }
    json_t *source = sources ? package_source_read(ctx, "", sources, given) : NULL;
    if (source && !failed(ctx) && json_array_insert(sources, place, source) == 0)
        store(ctx, image, sources);
    return db_end(ctx);
}

bool package_source_remove(Context *ctx, const char *image, const char *name) {
    size_t place = 0;
    db_begin(ctx);
    json_t *sources = other_sources(ctx, image, name, &place);
    if (sources)
        store(ctx, image, sources);
    return db_end(ctx);
}
