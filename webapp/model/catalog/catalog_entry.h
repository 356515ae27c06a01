// Adding, changing and removing the catalog's entries, whatever their kind. Others read them through site.h, plan.h
// and image.h.
#pragma once

#include "model/catalog/catalog_kinds.h"

typedef struct {
    const CatalogKind *kind;
    Id id;
    const char *name;
    json_t *values; // every field of the kind, as the API and the catalog file spell it
} CatalogEntry;

typedef LIST_OF(CatalogEntry) CatalogEntryList;

// What saving an entry did.
typedef struct {
    const CatalogKind *kind;
    const char *name;
    bool added;
    TextList changes; // "hourly_price from 1.00 to 2.00", "packages"
} CatalogChange;

CatalogEntryList catalog_entry_list(Context *ctx, const CatalogKind *kind);

// Fails with ERROR_NOT_FOUND. Locking keeps other editors and new users away until the transaction ends.
CatalogEntry *catalog_entry_find(Context *ctx, const CatalogKind *kind, const char *name);
CatalogEntry *catalog_entry_lock(Context *ctx, const CatalogKind *kind, const char *name);

// What keeps its frozen fields as they are; and that, with all else that keeps it from being removed.
TextList catalog_entry_dependents(Context *ctx, const CatalogEntry *entry);
TextList catalog_entry_users(Context *ctx, const CatalogEntry *entry);

// "cluster default/a, cluster default/b and 7 more".
const char *catalog_name_users(Arena *arena, TextList users);

// Adds the entry, or makes the one of that name equal to `values`. Faults fail the field `prefix` + its key, and give
// NULL. It goes on where the context has other faults, so that a file's are all found at once.
CatalogChange *catalog_entry_save(Context *ctx, const CatalogKind *kind, const char *prefix, const json_t *values);

// Refuses a name that is taken.
CatalogEntry *catalog_entry_add(Context *ctx, const CatalogKind *kind, const json_t *values);

// Changes the fields that `values` has; a null empties one.
CatalogEntry *catalog_entry_edit(Context *ctx, const CatalogKind *kind, const char *name, const json_t *values);

// Ended clusters keep what they show of it, and its name is free again. ERROR_CONFLICT while it has users.
bool catalog_entry_remove(Context *ctx, const CatalogKind *kind, const char *name);
