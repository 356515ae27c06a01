// Search box, sortable headers and pager for the macros in macros/tables.cs. All of their state is in the URL.
#pragma once

#include "base/template.h"
#include "web/kit/listing_query.h"

typedef struct {
    const char *label;
    const char *sort;  // the listing's name for it; NULL where the column does not sort
    const char *style; // any of "number", "center" and "secondary" (not on phones); the cells take the same classes
} Column;

// The URL of the table's first page with one parameter changed, or dropped where `value` is NULL.
const char *table_first_page_with(const Request *request, const char *name, const char *value);

// Adds to `filters` a chip that switches one filter on, or off again, for the macro `filter_chips`.
void table_add_filter(const Request *request, View *view, const char *name, const char *value, const char *label);

// Adds `table.columns`. `listing` is NULL for a table that does not sort.
void table_add_columns(Request *request, View *view, const Column *columns, size_t count, const Listing *listing);

// Adds `table.search`.
void table_add_search(Request *request, View *view, const Listing *listing, int64_t total);

// Adds `table.pager`, where there are rows.
void table_add_pager(Request *request, View *view, const Listing *listing, int64_t total);

// Rows vanish while a page of them is open. True where it has answered with a redirect to the last page left.
bool table_redirect_past_end(Request *request, const Listing *listing, int64_t total);
