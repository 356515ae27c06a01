// Whole files and folders on the console's own host.
#pragma once

#include <sys/types.h>

#include "base/buffer.h"
#include "base/context.h"

bool file_exists(const char *path);

// The content is followed by a NUL. A file over `limit` bytes is refused.
bool file_read(Context *ctx, const char *path, size_t limit, Bytes *content);

// Readers see the old content or the new, never a part, even after a crash. Once it returns, the new one stays.
bool file_write(Context *ctx, const char *path, Bytes content, mode_t mode);

// Like `file_write`, but a file that is already there stays as it is: of two racing writers, one wins.
bool file_write_once(Context *ctx, const char *path, Bytes content, mode_t mode);

// Makes missing parents too.
bool folder_make(Context *ctx, const char *path, mode_t mode);

// Sorted names, without those that start with a dot.
bool folder_list(Context *ctx, const char *path, TextList *names);

// Repeats short and interrupted writes; sets errno when it returns false.
bool descriptor_write_all(int descriptor, Bytes bytes);
