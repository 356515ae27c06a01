// One field of a catalog entry. The form, the API and the catalog file all read it by these rules (no I/O).
#pragma once

#include "base/json.h"
#include "model/kit/pattern.h"

enum {
    CATALOG_LIST_LIMIT = 500,
};

typedef enum {
    FIELD_NAME,
    FIELD_LINE,   // of at most `most` characters, or of `pattern`, or one of `choices`
    FIELD_PARENT, // the name of the entry that this one belongs to
    FIELD_SCRIPT,
    FIELD_NUMBER, // from `least` to `most`
    FIELD_FLAG,
    FIELD_WORDS, // each of `pattern`, or one of `choices`
    FIELD_PRICE,
    FIELD_TERMS,
    FIELD_ALTERNATIVES, // for each package, words of `pattern`
} FieldType;

enum {
    FIELD_REQUIRED = 1U,
    FIELD_FIXED = 2U,  // never changes
    FIELD_FROZEN = 4U, // does not change while something live depends on the entry
    FIELD_LOCAL_ONLY = 8U,
    FIELD_POOL_ONLY = 16U,
};

typedef struct {
    const char *key;
    const char *label;
    FieldType type;
    unsigned flags;
    const Pattern *pattern;
    const char *const *choices; // ends with NULL
    int64_t least;
    int64_t most;
    const char *usual; // as a form spells it; taken where the field is left empty
    const char *hint;
} CatalogField;

// The value in its one stored spelling, which is JSON's null for none. A fault fails `path`. `value` may be NULL.
// What these functions give belongs to the arena.
json_t *catalog_field_read(Context *ctx, const CatalogField *field, const char *path, const json_t *value);

// From and to what a form's control holds. Text that is not of the field's type is left for reading to refuse.
json_t *catalog_field_from_text(Arena *arena, const CatalogField *field, const char *text);
const char *catalog_field_to_text(Arena *arena, const CatalogField *field, const json_t *value);

// Null, false, or a list of nothing.
bool catalog_value_is_empty(const json_t *value);
