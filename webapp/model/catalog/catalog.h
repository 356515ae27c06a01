// The catalog as a JSON file: sites, image families with their versions, and plans. docs/operator/catalog.md has the
// format.
#pragma once

#include "model/catalog/catalog_entry.h"

enum {
    CATALOG_FILE_LIMIT = 900 * 1024
};

typedef struct {
    LIST_OF(CatalogChange) changes; // those that added or changed something
    int64_t unchanged;
} CatalogImport;

// conf/catalog.json.
const json_t *catalog_read_shipped(Context *ctx);

// A file as any editor saved it. A fault fails the field "file", naming its line.
const json_t *catalog_parse(Context *ctx, Bytes content);

// Adds the file's entries, and makes those that exist equal to the file's. Others stay. All or nothing: each fault
// fails the field of its path, like "plans[1].cpus".
// It is its own preview: the caller confirms that, or rolls the transaction back.
CatalogImport catalog_import(Context *ctx, const json_t *catalog);

// Indented, for people and version control.
const char *catalog_export(Context *ctx);
