// The apt repositories that an image version adds to a machine's own, such as NVIDIA's.
#pragma once

#include "model/catalog/catalog_field.h"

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

// One more, likewise, which must differ from the others in name and place. Faults fail `prefix` + the key.
json_t *package_source_read(Context *ctx, const char *prefix, const json_t *others, const json_t *given);

// The list's size where it has no such source.
size_t package_source_place(const json_t *sources, const char *name);

// From that spelling.
PackageSourceList package_sources_from_json(Arena *arena, const json_t *sources);

// Whether two such lists name the same repositories, whatever their keys.
bool package_sources_are_same(Arena *arena, const json_t *left, const json_t *right);
