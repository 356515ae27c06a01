// Finds the sections of the manual that hold every word of a query, in any case.
#pragma once

#include "manual/manual.h"

enum {
    MANUAL_QUERY_LIMIT = 200 // characters
};

typedef struct {
    const char *text;
    bool matches;
} ExcerptPart;

typedef struct {
    const ManualPage *page;
    const char *heading; // NULL for the top of the page
    const char *url;
    LIST_OF(ExcerptPart) excerpt;
    int score;
    size_t place; // in the manual, for equal scores
} ManualHit;

typedef LIST_OF(ManualHit) ManualHitList;

// The best come first: words in headings count most, and the API reference least. A long query fails the field `q`.
bool manual_search(Context *ctx, Manual *manual, const char *query, ManualHitList *hits);
