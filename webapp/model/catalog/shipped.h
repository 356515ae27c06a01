// Bringing conf/catalog.json into an installation. Afterwards its entries are the operators' to change.
#pragma once

#include "base/context.h"

// At the first start: all of it. Its versions count as having worked, but for those marked as untested.
bool shipped_load_all(Context *ctx);

// At every later start: the image versions that this installation has never been offered. A tried one takes over from a
// default that is still as it was shipped. One is left out if its name was ever used, or its family was removed.
bool shipped_add_new_images(Context *ctx);
