// What is installed on nodes: families, each with its versions.
#pragma once

#include "base/context.h"

typedef struct {
    Id id;
    const char *name;
    const char *family;
    const char *family_title;
    const char *family_description;
    const char *release; // the operating system's code name
    const char *slurm_version;
    TextList packages;
    bool latest; // in its family
} Image;

typedef LIST_OF(Image) ImageList;

// By family, the latest version first. The very first is the default.
ImageList image_list(Context *ctx);
Image *image_get(Context *ctx, Id id);

// An empty name gives the default. NULL, without failing, for an unknown one.
Image *image_named(Context *ctx, const char *name);
