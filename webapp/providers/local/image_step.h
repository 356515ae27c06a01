// Building a node image in the course of an operation.
#pragma once

#include "remote/step.h"

// Builds the image unless the cache has it. The output shows in the step, and a cluster that is being created is not
// charged for the time.
bool local_provide_image(Run *run, const Image *image);

// The folder that nodes of this image run on.
const char *local_image_folder(Context *ctx, const Image *image);
