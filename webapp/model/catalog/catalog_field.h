// One field of a catalog entry. The form, the API and the catalog file all read it by these rules (no I/O).
#pragma once

#include "base/json.h"
#include "model/kit/pattern.h"

enum {
    CATALOG_LIST_LIMIT = 500,
};

typedef enum {
    ENTRY_NAME,
    ENTRY_LINE,   // of at most `most` characters, or of `pattern`, or one of `choices`
    ENTRY_PARENT, // the name of the entry that this one belongs to
    ENTRY_SCRIPT,
    ENTRY_NUMBER, // from `least` to `most`
    ENTRY_FLAG,
    ENTRY_WORDS, // each of `pattern`, or one of `choices`
    ENTRY_PRICE,
    ENTRY_TERMS,
    ENTRY_ALTERNATIVES, // for each package, words of `pattern`
    ENTRY_SOURCES,      // a list that `read_list` reads
    ENTRY_SIGNING_KEY,
} EntryFieldType;

enum {
    ENTRY_REQUIRED = 1U,
    ENTRY_FIXED = 2U,  // never changes
    ENTRY_FROZEN = 4U, // does not change while something live depends on the entry
    ENTRY_LOCAL_ONLY = 8U,
    ENTRY_POOL_ONLY = 16U,
    ENTRY_SEALED = 32U, // text that may hold a password; its column is sealed_KEY
};

typedef struct {
    const char *key;
    const char *label;
    EntryFieldType type;
    unsigned flags;
    const Pattern *pattern;
    const char *const *choices; // ends with NULL
    int64_t least;
    int64_t most;
    const char *usual; // as a form spells it; taken where the field is left empty
    const char *hint;
    json_t *(*read_list)(Context *ctx, const char *path, const json_t *given);
} CatalogField;

// The value in its one stored spelling, which is JSON's null for none. A fault fails `path`. `value` may be NULL.
// What these functions give belongs to the arena.
json_t *catalog_field_read(Context *ctx, const CatalogField *field, const char *path, const json_t *value);

// An object with each of the fields read so. Faults, and keys that are not among them, fail `prefix` + the key.
json_t *catalog_fields_read(Context *ctx, const CatalogField *fields, size_t count, const char *prefix,
                            const json_t *given);

// From and to what a form's control holds. Text that is not of the field's type is left for reading to refuse.
json_t *catalog_field_from_text(Arena *arena, const CatalogField *field, const char *text);
const char *catalog_field_to_text(Arena *arena, const CatalogField *field, const json_t *value);

// Null, false, or a list of nothing.
bool catalog_value_is_empty(const json_t *value);
