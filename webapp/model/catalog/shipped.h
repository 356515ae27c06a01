// Bringing conf/catalog.json into an installation. Afterwards its entries are the operators' to change.
#pragma once

#include "base/context.h"

// At the first start: all of it. Its versions count as having worked, but for those marked as untested.
bool shipped_load_all(Context *ctx);

// At every later start: the image versions that this installation has never been offered. They have yet to work here,
// so they take no default's place. One is left out if its name was ever used, or its family was removed.
bool shipped_add_new_images(Context *ctx);
