// Node images: Debian trees in the user's cache, which are never changed once built and which all homes share.
#pragma once

#include "providers/local/record.h"

// Where the image is, or will be. The name follows from its release, its packages, the recipe and the home's ids.
const char *image_folder(Context *ctx, const LocalImage *image);

// Builds the image unless the cache has it, with progress on standard error. Safe to interrupt and to run twice at
// once.
bool local_build_image(Context *ctx, const LocalImage *image);
