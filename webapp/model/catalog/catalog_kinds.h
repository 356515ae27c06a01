// The four kinds of entry in the catalog, each a table of its fields and the rules between them.
#pragma once

#include "model/catalog/catalog_field.h"

// An entry whose fields have each passed, before it is stored.
typedef struct {
    Context *ctx;
    const char *prefix; // of the names of faulty fields
    Id id;              // 0 for a new one
    const json_t *values;
    const json_t *parent; // the values of the entry that it belongs to
} CatalogDraft;

typedef struct CatalogKind {
    const char *name;  // "image-family", in the audit log
    const char *noun;  // "image family"
    const char *label; // "Image Family"
    const char *path;  // "image-families", in URLs
    const char *table;
    const struct CatalogKind *parent;
    const CatalogField *fields; // the name first, then the parent where there is one
    size_t field_count;
    const char *order;

    // SQL that names things, like "cluster default/train", for the entry $1.
    const char *dependents; // what keeps its frozen fields as they are, and keeps it from being removed; may be NULL
    const char *holders;    // what only keeps it from being removed; may be NULL

    void (*check)(const CatalogDraft *draft); // may be NULL
} CatalogKind;

extern const CatalogKind CATALOG_SITES;
extern const CatalogKind CATALOG_FAMILIES;
extern const CatalogKind CATALOG_IMAGES;
extern const CatalogKind CATALOG_PLANS;

// The kind whose `path` is the first such segment of a URL's path. Fails with ERROR_NOT_FOUND.
const CatalogKind *catalog_kind_in(Context *ctx, const char *url_path);
