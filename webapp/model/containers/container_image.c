#include "model/containers/container_image.h"

#include <string.h>

#include "db/db.h"
#include "model/access/audit.h"
#include "model/containers/container_runtime.h"
#include "model/kit/name.h"
#include "model/kit/pattern.h"
#include "model/nodes/node_part.h"
#include "model/operations/operation.h"

#define HOST "([a-zA-Z0-9][a-zA-Z0-9.-]*(:[0-9]{1,5})?/)?"
#define PART "[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*"
#define TAG_OR_DIGEST "(:[a-zA-Z0-9_][a-zA-Z0-9._-]{0,127}|@sha256:[0-9a-f]{64})?"

static const Pattern REFERENCE = {"^" HOST PART "(/" PART ")*" TAG_OR_DIGEST "$", CONTAINER_SOURCE_LIMIT,
                                  "registry.example/team/image:tag, with a tag or a digest but not both, or the "
                                  "absolute path of an archive"};
static const Pattern ARCHIVE = {"^(/[a-zA-Z0-9._+@=-]+)+$", CONTAINER_SOURCE_LIMIT,
                                "only letters, digits, single slashes and . _ + @ = -"};
static const char SCHEME[] = "docker://";

ContainerImageList container_images(Context *ctx, Id cluster_id) {
    MountList mounts = mounts_of_cluster(ctx, cluster_id);
    ContainerImageList images = {0};
    FOR_EACH (mount, mounts) {
        Rows rows = db_query(ctx, "select * from container_images where volume_id = $1 order by name",
                             PARAMS(DB_INT(mount->volume.id)));
        FOR_EACH_ROW (row, rows) {
            *LIST_PUSH(ctx->arena, &images) = (ContainerImage){
                .id = row_int(row, "id"),
                .name = row_text(row, "name"),
                .source = row_text(row, "source"),
                .digest = row_text(row, "digest"),
                .size_bytes = row_int(row, "size_bytes"),
                .cached_at = row_time(row, "cached_at"),
                .volume = mount->volume.name,
                .path = text_format(ctx->arena, "%s/containers/%s", mount->path, row_text(row, "name")),
            };
        }
    }
    return images;
}

const ContainerImage *container_image_find(Context *ctx, Id cluster_id, Id id) {
    ContainerImageList images = container_images(ctx, cluster_id);
    FOR_EACH (image, images)
        if (image->id == id)
            return image;
    fail(ctx, ERROR_NOT_FOUND, "This cluster's volumes have no such cached image");
    return NULL;
}

ContainerImportList container_imports(Context *ctx, Id cluster_id) {
    Rows rows = db_query(ctx,
                         "select id, parameters::jsonb ->> 'name' as name, parameters::jsonb ->> 'source' as source,"
                         "  parameters::jsonb ->> 'volume' as volume,"
                         "  (select substring(note from '^(.+) written so far$') from operation_steps"
                         "    where operation_id = o.id and note is not null order by position desc limit 1) as written"
                         " from operations o where cluster_id = $1 and kind = $2"
                         "  and state in ('queued', 'running', 'waiting') order by id",
                         PARAMS(DB_INT(cluster_id), CONTAINER_IMPORT_KIND));
    ContainerImportList imports = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &imports) =
            (ContainerImport){row_int(row, "id"), row_text(row, "name"), row_text(row, "source"),
                              row_text(row, "volume"), row_text(row, "written")};
    return imports;
}

MountList container_mounts(Context *ctx, Id cluster_id) {
    MountList mounts = mounts_of_cluster(ctx, cluster_id);
    MountList writable = {0};
    FOR_EACH (mount, mounts)
        if (!volume_is_read_only(&mount->volume))
            *LIST_PUSH(ctx->arena, &writable) = *mount;
    return writable;
}

const char *container_image_command(Arena *arena, const ContainerImage *image, bool by_name) {
    return text_format(arena, "srun --container%s=%s --pty /bin/sh", by_name ? "-image" : "",
                       by_name ? image->name : image->path);
}

const char *container_cache_obstacle(Context *ctx, const Cluster *cluster) {
    if (cluster->status != STATUS_RUNNING)
        return "Images can be cached when the cluster is running.";
    if (container_support(ctx, cluster) == CONTAINERS_REFUSED)
        return CONTAINERS_NEED ", which this cluster does not have.";
    ContainerRuntimes runtimes = container_runtimes(ctx, cluster->id);
    if (!runtimes.crun || !runtimes.has_importer)
        return "Caching needs crun, skopeo and umoci, which were not all found on this cluster's nodes.";
    if (!container_mounts(ctx, cluster->id).count)
        return "Images are cached on a read-write volume, and this cluster has none. Mount one on the Volumes tab.";
    return NULL;
}

static void check_archive(Context *ctx, Id cluster_id, const char *path) {
    if (!pattern_check(ctx, "source", "path", &ARCHIVE, path))
        return;
    MountList mounts = mounts_of_cluster(ctx, cluster_id);
    bool is_on_volume = false;
    FOR_EACH (mount, mounts)
        is_on_volume = is_on_volume || text_starts_with(path, text_format(ctx->arena, "%s/", mount->path));
    if (!is_on_volume || text_list_has(text_split(ctx->arena, path, '/'), ".."))
        fail_field(ctx, "source", "The archive must be on one of the cluster's volumes");
}

bool container_reference_check(Context *ctx, const char *field, const char *reference) {
    return pattern_check(ctx, field, "reference", &REFERENCE, reference);
}

// Gives the source as it is stored.
static const char *check_source(Context *ctx, Id cluster_id, const char *source) {
    if (text_starts_with(source, SCHEME))
        source += strlen(SCHEME);
    if (text_is_empty(source))
        fail_field(ctx, "source", "Source is required");
    else if (*source == '/')
        check_archive(ctx, cluster_id, source);
    else if (strchr(source, '@') && !strstr(source, "@sha256:"))
        fail_field(ctx, "source", "Leave credentials out. Add them to the project's Registries instead");
    else
        container_reference_check(ctx, "source", source);
    return source;
}

const Mount *container_usual_mount(Context *ctx, Id cluster_id) {
    MountList mounts = container_mounts(ctx, cluster_id);
    TextList used = db_texts(ctx,
                             "select v.name from container_images i join cluster_volumes v using (volume_id)"
                             " where v.cluster_id = $1 group by v.name order by count(*) desc, v.name limit 1",
                             PARAMS(DB_INT(cluster_id)));
    FOR_EACH (mount, mounts)
        if (text_list_has(used, mount->volume.name))
            return mount;
    return mounts.items;
}

const char *container_example_path(Context *ctx, const Cluster *cluster) {
    TextList paths = db_texts(ctx,
                              "select p.has from node_parts p join nodes n on n.id = p.node_id, images i"
                              " where n.cluster_id = $1 and n.released_at is null and p.part = '" PART_EXAMPLE "'"
                              " and i.id = $2 and p.has like '%/' || i.name || '.sbatch'",
                              PARAMS(DB_INT(cluster->id), DB_INT(cluster->image_id)));
    return paths.count ? paths.items[0] : NULL;
}

static const char *check_volume(Context *ctx, Id cluster_id, const char *name) {
    const Mount *usual = container_usual_mount(ctx, cluster_id);
    if (usual && text_is_empty(name))
        return usual->volume.name;
    MountList mounts = container_mounts(ctx, cluster_id);
    FOR_EACH (mount, mounts)
        if (text_equal(name, mount->volume.name))
            return mount->volume.name;
    fail_field(ctx, "volume", "This cluster has no read-write volume named %s", name_quote(ctx->arena, name));
    return NULL;
}

static bool holds_same(Context *ctx, const ContainerImageRequest *wanted, const char *name, const char *volume,
                       const char *source) {
    return text_equal(name, wanted->name) && text_equal(volume, wanted->volume) &&
           (text_equal(source, wanted->source) ||
            fail_field(ctx, "name", "On %s this name is taken by %s. Choose another", volume, source));
}

// Gives the operation that is already importing the same.
static Id check_name_is_free(Context *ctx, Id cluster_id, const ContainerImageRequest *wanted) {
    ContainerImageList images = container_images(ctx, cluster_id);
    FOR_EACH (image, images)
        holds_same(ctx, wanted, image->name, image->volume, image->source);
    ContainerImportList imports = container_imports(ctx, cluster_id);
    FOR_EACH (import, imports)
        if (holds_same(ctx, wanted, import->name, import->volume, import->source))
            return import->operation_id;
    if (imports.count >= CONTAINER_IMPORT_LIMIT)
        fail(ctx, ERROR_CONFLICT, "A cluster caches at most %d images at once. Wait for one, or cancel it in Activity.",
             CONTAINER_IMPORT_LIMIT);
    return 0;
}

static Id queue(Context *ctx, const Cluster *cluster, ContainerImageRequest wanted) {
    audit_record(ctx, cluster->project_id, "container.cache", cluster->name,
                 text_format(ctx->arena, "%s from %s, on %s", wanted.name, wanted.source, wanted.volume));
    json_t *parameters =
        json_pack("{s:s, s:s, s:s}", "name", wanted.name, "source", wanted.source, "volume", wanted.volume);
    return operation_queue(ctx, &(OperationRequest){.kind = CONTAINER_IMPORT_KIND,
                                                    .title = text_format(ctx->arena, "Cache the image %s", wanted.name),
                                                    .project_id = cluster->project_id,
                                                    .cluster_id = cluster->id,
                                                    .parameters = json_keep(ctx->arena, parameters),
                                                    .cancellable = true});
}

static Id queue_import(Context *ctx, const Cluster *cluster, const ContainerImageRequest *request) {
    const char *obstacle = container_cache_obstacle(ctx, cluster);
    if (obstacle)
        return fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    ContainerImageRequest wanted = {.name = request->name};
    wanted.source = check_source(ctx, cluster->id, request->source);
    name_check(ctx, "name", "Name", wanted.name);
    wanted.volume = check_volume(ctx, cluster->id, request->volume);
    Id under_way = failed(ctx) ? 0 : check_name_is_free(ctx, cluster->id, &wanted);
    if (under_way || failed(ctx))
        return under_way;
    return queue(ctx, cluster, wanted);
}

Id container_image_cache(Context *ctx, const Project *project, const Cluster *cluster,
                         const ContainerImageRequest *request) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return 0;
    db_begin(ctx);
    cluster = cluster_lock(ctx, cluster->id);
    Id operation_id = cluster ? queue_import(ctx, cluster, request) : 0;
    return db_end(ctx) ? operation_id : 0;
}

bool container_image_provide(Context *ctx, const Cluster *cluster, ContainerImageRequest wanted) {
    const Mount *usual = container_usual_mount(ctx, cluster->id);
    if (!usual)
        return !failed(ctx);
    wanted.volume = usual->volume.name;
    ContainerImageList images = container_images(ctx, cluster->id);
    FOR_EACH (image, images)
        if (text_equal(image->name, wanted.name))
            wanted.volume = image->volume;
    ContainerImportList imports = container_imports(ctx, cluster->id);
    FOR_EACH (import, imports)
        if (text_equal(import->name, wanted.name) && text_equal(import->source, wanted.source))
            return true;
    return queue(ctx, cluster, wanted) != 0;
}

bool container_import_is_second(Context *ctx, Id operation_id) {
    return db_exists(ctx,
                     "select from operations own join operations first on first.kind = own.kind and first.id < own.id"
                     "  and first.parameters::jsonb = own.parameters::jsonb"
                     " where own.id = $1 and first.state in ('running', 'waiting')",
                     PARAMS(DB_INT(operation_id)));
}

bool container_image_record(Context *ctx, Id volume_id, const ContainerImage *image) {
    return db_run(ctx,
                  "insert into container_images as old (volume_id, name, source, digest, size_bytes, cached_at)"
                  " values ($1, $2, $3, $4, $5, $6) on conflict (volume_id, name) do update"
                  " set source = $3, digest = $4, size_bytes = $5, cached_at = $6"
                  " where (old.source, old.digest) <> ($3, $4)",
                  PARAMS(DB_INT(volume_id), image->name, image->source, image->digest, DB_INT(image->size_bytes),
                         DB_TIME(ctx->now)));
}

bool container_image_forget(Context *ctx, const Project *project, const Cluster *cluster, const ContainerImage *image) {
    if (!project_require_role(ctx, project, ROLE_ADMIN))
        return false;
    if (cluster->status != STATUS_RUNNING)
        return fail(ctx, ERROR_CONFLICT, "The list can be changed when the cluster is running.");
    db_begin(ctx);
    db_run(ctx, "delete from container_images where id = $1", PARAMS(DB_INT(image->id)));
    audit_record(ctx, project->id, "container.forget", cluster->name, image->path);
    return db_end(ctx);
}
