// The catalog as a JSON file: sites, image families and plans.
#pragma once

#include "base/json.h"

// conf/catalog.json.
const json_t *catalog_read_shipped(Context *ctx);

// Fills an empty catalog.
bool catalog_import(Context *ctx, const json_t *catalog);
