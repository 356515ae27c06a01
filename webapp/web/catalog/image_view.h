// What is said of an image version wherever it is offered or listed.
#pragma once

#include "base/template.h"
#include "model/catalog/image.h"

// Sets `slurm`, `latest` and `opt_in`, and these sentences where they apply: `lack`, `past_support`, and `other_slurm`
// where nodes got another release than it declares. Without a provider, it speaks of all that the image suits.
void image_view_fill(Context *ctx, View *view, const Image *image, const char *provider);
