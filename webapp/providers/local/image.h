// Node images: Debian trees in the user's cache, which are never changed once built and which all homes share.
#pragma once

#include "providers/provider.h"

// Where the image is, or will be. The name follows from its release, its packages, the recipe and the home's ids.
const char *image_folder(Context *ctx, const ProviderImage *image);
