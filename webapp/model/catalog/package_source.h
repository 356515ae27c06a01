// The apt repositories that an image version adds to a machine's own, such as NVIDIA's.
#pragma once

#include "model/catalog/catalog_entry.h"

enum {
    PACKAGE_SOURCE_LIMIT = 8
};

typedef struct {
    const char *name;
    const char *url;     // NULL until an operator gives it, and then so is the key
    const char *suite;   // ends in a slash for a flat repository
    TextList components; // none for a flat one
    const char *key;     // one armoured block; NULL until an operator gives it
} PackageSource;

typedef LIST_OF(PackageSource) PackageSourceList;

// The last row is zeroed.
extern const CatalogField PACKAGE_SOURCE_FIELDS[];

// A version's field `sources` in its stored spelling. Faults fail paths like "sources[0].url", and give NULL.
json_t *package_sources_read(Context *ctx, const char *path, const json_t *given);

// From that spelling.
PackageSourceList package_sources_from_json(Arena *arena, const json_t *sources);

// Whether two such lists name the same repositories, whatever their keys.
bool package_sources_are_same(Arena *arena, const json_t *left, const json_t *right);

// Adds a source to the version, or with `replaced` changes the one of that name. `key_file` is an upload that takes the
// place of the key in `values`, and may be NULL. Faults fail the source's own fields, like "url".
bool package_source_save(Context *ctx, const char *image, const char *replaced, const json_t *values,
                         const Bytes *key_file);

bool package_source_remove(Context *ctx, const char *image, const char *name);

// The source of that name among the entry's. Fails with ERROR_NOT_FOUND.
json_t *package_source_find(Context *ctx, const CatalogEntry *image, const char *name);
