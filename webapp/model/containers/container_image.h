// Container images that are cached on a cluster's volumes, each as an OCI bundle in VOLUME/containers/NAME.
#pragma once

#include "model/access/project.h"
#include "model/clusters/cluster.h"
#include "model/volumes/volume.h"

#define CONTAINER_IMPORT_KIND "cache-image"

enum {
    CONTAINER_SOURCE_LIMIT = 500,
    CONTAINER_IMPORT_LIMIT = 10, // under way on one cluster
};

typedef struct {
    Id id;
    const char *name;
    const char *source; // a registry reference, or an archive's path
    const char *digest; // of the manifest, in OCI's format
    int64_t size_bytes;
    Time cached_at;
    const char *volume;
    const char *path; // of the bundle, in this cluster
} ContainerImage;

typedef LIST_OF(ContainerImage) ContainerImageList;

typedef struct {
    const char *name;
    const char *source;
    const char *volume; // empty for the read-write volume with the most images, or else the first
} ContainerImageRequest;

// An import that has not ended.
typedef struct {
    Id operation_id;
    const char *name;
    const char *source;
    const char *volume;
    const char *written; // how much is on the volume so far, like "1.2G"; may be NULL
} ContainerImport;

typedef LIST_OF(ContainerImport) ContainerImportList;

// On the volumes that the cluster has now, whichever cluster cached them; by volume and name.
ContainerImageList container_images(Context *ctx, Id cluster_id);

// Among the same. Fails with ERROR_NOT_FOUND.
const ContainerImage *container_image_find(Context *ctx, Id cluster_id, Id id);

ContainerImportList container_imports(Context *ctx, Id cluster_id);

// The mounts that can hold images.
MountList container_mounts(Context *ctx, Id cluster_id);

// The one with the most images, so that mounting another does not start a second cache; or else the first; or NULL.
const Mount *container_usual_mount(Context *ctx, Id cluster_id);

// Where the example of the cluster's image was written; NULL for none.
const char *container_example_path(Context *ctx, const Cluster *cluster);

bool container_reference_check(Context *ctx, const char *field, const char *reference);

// The srun line that opens a shell in it.
const char *container_image_command(Arena *arena, const ContainerImage *image, bool by_name);

// Why no image can be cached just now, as a sentence; NULL where one can.
const char *container_cache_obstacle(Context *ctx, const Cluster *cluster);

// Queues the import and gives its operation, or the one that is already doing the same. Its parameters are the
// request's fields. 0 on failure.
Id container_image_cache(Context *ctx, const Project *project, const Cluster *cluster,
                         const ContainerImageRequest *request);

// The same for Drover itself, with a name and a source that were checked, on the volume that has the name or else the
// usual one. It refuses nothing: the import finds out what is in its way.
bool container_image_provide(Context *ctx, const Cluster *cluster, ContainerImageRequest wanted);

// Whether another cluster was first to ask for this import's image on its volume, and is still at it.
bool container_import_is_second(Context *ctx, Id operation_id);

// For the runner, once the bundle is whole.
bool container_image_record(Context *ctx, Id volume_id, const ContainerImage *image);

// Takes it off the list. The files stay, since a job of any cluster may be running in them.
bool container_image_forget(Context *ctx, const Project *project, const Cluster *cluster, const ContainerImage *image);
