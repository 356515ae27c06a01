// What an image version brings to a cluster's volume: container images to cache, and an example that uses them.
#pragma once

#include "model/catalog/image.h"

enum {
    IMAGE_CONTAINER_LIMIT = 5
};

// For the catalog: each is NAME=REFERENCE, with a name of its own. A fault fails `field`.
void image_containers_check(Context *ctx, const char *field, TextList containers);

// Says what is cached and when, as a sentence; NULL for a version that caches nothing.
const char *image_containers_in_words(Arena *arena, const Image *image);

// Why the version needs a read-write volume, as a sentence; NULL where it does not.
const char *image_volume_need(Arena *arena, const Image *image);

// Queues Cache Image for each container of a running cluster's version. Whatever is in an import's way fails that
// operation, where it shows and can be retried, and not this call.
bool image_containers_queue(Context *ctx, Id cluster_id);
