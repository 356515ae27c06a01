// The .deb files that an operator adds to an image. They are kept in Postgres, so every console host has them.
#pragma once

#include "base/buffer.h"
#include "base/context.h"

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

// Both fail with ERROR_CONFLICT while a live cluster uses the image. Adding replaces a file of that name, and fails the
// field "file" for anything but a whole Debian package.
bool image_file_add(Context *ctx, const char *image_name, const char *name, Bytes content);
bool image_file_remove(Context *ctx, const char *image_name, const char *name);
