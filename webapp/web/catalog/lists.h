// What the Catalog's pages share.
#pragma once

#include "model/catalog/catalog_entry.h"
#include "web/kit/frame.h"

// A framed view for the macro `catalog_open`. `url` is the current tab's.
View *catalog_view(Request *request, const char *url);

// The tab that lists entries of the kind.
const char *catalog_tab_url(Arena *arena, const CatalogKind *kind);
