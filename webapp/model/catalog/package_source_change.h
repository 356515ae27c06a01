// Changing one of an image version's package sources, and leaving the others as they are.
#pragma once

#include "model/catalog/catalog_entry.h"

// Adds a source to the version, or with `replaced` changes the one of that name. `key_file` is an upload that takes the
// place of the key in `values`, and may be NULL. Faults fail the source's own fields, like "url".
bool package_source_save(Context *ctx, const char *image, const char *replaced, const json_t *values,
                         const Bytes *key_file);

bool package_source_remove(Context *ctx, const char *image, const char *name);

// The source of that name among the entry's. Fails with ERROR_NOT_FOUND.
json_t *package_source_find(Context *ctx, const CatalogEntry *image, const char *name);
