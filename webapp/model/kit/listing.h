// Which part of a long list is wanted. Lists are searched, sorted and cut in SQL.
#pragma once

#include "db/db.h"

enum {
    LISTING_SIZE_LIMIT = 500,
    LISTING_SEARCH_LIMIT = 200
};

typedef struct {
    const char *search; // NULL for everything
    const char *sort;   // a name that the list documents; NULL for its usual order
    bool descending;
    int64_t offset;
    int64_t limit; // 0 for all
} Listing;

typedef struct {
    const char *name;
    const char *column; // SQL
} SortKey;

// " order by COLUMN [desc], TIE_BREAK" for the key that the listing names, or " order by USUAL" where it names none.
// An unknown name fails the field "sort".
const char *listing_order(Context *ctx, const Listing *listing, const SortKey *keys, size_t count, const char *usual,
                          const char *tie_break);

// Runs the query with the listing's limit and offset added.
Rows listing_query(Context *ctx, const Listing *listing, const char *sql, DbParams params);

// The same, with the number that `count_sql` gives at the same moment. Both statements take all the parameters.
// Where `count_sql` is NULL, the rows of `sql` are counted.
Rows listing_query_counted(Context *ctx, const Listing *listing, const char *count_sql, const char *sql,
                           DbParams params, int64_t *total);
