// A backup as a file: a tar archive of manifest.json, database.dump, secret.key, drover.conf and SHA256SUMS.
#pragma once

#include "base/context.h"

#define ARCHIVE_MANIFEST "manifest.json"
#define ARCHIVE_DUMP "database.dump"
#define ARCHIVE_KEY "secret.key"
#define ARCHIVE_SETTINGS "drover.conf"

// The members lie in a private folder of the home while they are packed or unpacked. One process has it at a time.
typedef struct {
    const char *folder;
    int lock;
} Archive;

// Every `archive_open` needs its `archive_close`, which deletes the members.
bool archive_open(Context *ctx, Archive *archive);
void archive_close(Context *ctx, Archive *archive);

const char *archive_member(Context *ctx, const Archive *archive, const char *name);

// The file appears whole or not at all, and only its owner can read it. A `path` of "-" is standard output.
bool archive_pack(Context *ctx, const Archive *archive, const char *path);

// A `path` of "-" is standard input. The manifest comes first and unchecked, since a later format may have other
// members.
bool archive_unpack_manifest(Context *ctx, const Archive *archive, const char *path);

// Fails unless every member is there and matches its checksum.
bool archive_unpack_rest(Context *ctx, const Archive *archive);
