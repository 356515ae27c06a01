// The .deb files that an operator adds to an image. They are kept in Postgres, so every console host has them.
#pragma once

#include "model/catalog/catalog_entry.h"

enum {
    IMAGE_FILE_LIMIT = 256 * 1024 * 1024,
    IMAGE_FILE_COUNT_LIMIT = 50,
};

typedef struct {
    Id id;
    const char *name; // letters, digits and ._+~%-, starting with a letter or digit and ending in .deb
    int64_t size;
    const char *sha256;
    Time added_at;
} ImageFile;

typedef LIST_OF(ImageFile) ImageFileList;

// By name.
ImageFileList image_file_list(Context *ctx, Id image_id);
bool image_file_read(Context *ctx, const ImageFile *file, Bytes *content);

// Why the image's files cannot be changed now; NULL where they can.
const char *image_file_obstacle(Context *ctx, const CatalogEntry *image);

// Both fail with ERROR_CONFLICT at an obstacle. Adding replaces a file of that name, and fails the field "file" for
// anything but a whole Debian package.
bool image_file_add(Context *ctx, const char *image_name, const char *name, Bytes content);
bool image_file_remove(Context *ctx, const char *image_name, const char *name);
