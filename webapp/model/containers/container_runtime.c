#include "model/containers/container_runtime.h"

#include "db/db.h"
#include "model/catalog/plan.h"
#include "model/clusters/cluster_release.h"
#include "slurm/release.h"

// A job may land on any worker, so a runtime counts only if every worker and login node that has reported has it. The
// importer is needed on the login node alone, and NVIDIA's toolkit on the workers alone.
ContainerRuntimes container_runtimes(Context *ctx, Id cluster_id) {
    Row row;
    if (!db_find(
            ctx,
            "select case when count(crun) = count(*) then min(crun) end as crun,"
            "  case when count(enroot) = count(*) then min(enroot) end as enroot,"
            "  bool_and(has_pyxis) as has_pyxis, bool_and(has_importer) filter (where is_login) as has_importer,"
            "  bool_or(has_plugin) as has_plugin, bool_and(has_pyxis or has_plugin) and not exists (select from nodes"
            "    where cluster_id = $1 and released_at is null and joined_at is not null"
            "    and id not in (select node_id from node_runtimes)) as serves_images,"
            "  bool_and(has_toolkit) filter (where is_worker) as has_toolkit,"
            "  coalesce(min(n.name || ': ' || pyxis_fault), case when bool_or(has_pyxis) then"
            "    min(n.name || ': Pyxis is not installed there') filter (where not has_pyxis) end)"
            "    as pyxis_fault"
            " from node_runtimes r join nodes n on n.id = r.node_id"
            " where n.cluster_id = $1 and n.released_at is null and (is_login or is_worker) having count(*) > 0",
            PARAMS(DB_INT(cluster_id)), &row))
        return (ContainerRuntimes){0};
    return (ContainerRuntimes){.known = true,
                               .crun = row_text(row, "crun"),
                               .enroot = row_text(row, "enroot"),
                               .has_pyxis = row_bool(row, "has_pyxis"),
                               .has_plugin = row_bool(row, "has_plugin"),
                               .serves_images = row_bool(row, "serves_images"),
                               .has_importer = row_bool(row, "has_importer"),
                               .has_toolkit = row_bool(row, "has_toolkit"),
                               .pyxis_fault = row_text(row, "pyxis_fault")};
}

bool container_runtimes_set(Context *ctx, Id node_id, const ContainerRuntimes *found) {
    return db_run(
        ctx,
        "insert into node_runtimes (node_id, crun, enroot, has_pyxis, has_importer, has_toolkit, pyxis_fault,"
        " has_plugin, is_withheld) values ($1, $2, $3, $4, $5, $6, $7, $8, $9) on conflict (node_id) do update"
        " set crun = $2, enroot = $3, has_pyxis = $4, has_importer = $5, has_toolkit = $6, pyxis_fault = $7,"
        " has_plugin = $8, is_withheld = $9",
        PARAMS(DB_INT(node_id), found->crun, found->enroot, DB_BOOL(found->has_pyxis), DB_BOOL(found->has_importer),
               DB_BOOL(found->has_toolkit), found->pyxis_fault, DB_BOOL(found->has_plugin),
               DB_BOOL(found->is_withheld)));
}

bool container_runtimes_take_names(Context *ctx, Id cluster_id) {
    ContainerRuntimes runtimes = container_runtimes(ctx, cluster_id);
    return runtimes.serves_images && !runtimes.has_pyxis;
}

TextList container_runtimes_withheld(Context *ctx, Id cluster_id) {
    return db_texts(ctx,
                    "select name from node_runtimes join nodes n on n.id = node_id"
                    " where cluster_id = $1 and released_at is null and is_withheld",
                    PARAMS(DB_INT(cluster_id)));
}

// An image's own files may hold Pyxis, or the header.
const char *container_plugin_obstacle(Context *ctx, const Cluster *cluster, const Image *image) {
    TextList packages = image->packages;
    bool can_build = (text_list_has(packages, "libslurm-dev") || text_list_has(packages, "slurm-smd-dev")) &&
                     (text_list_has(packages, "gcc") || text_list_has(packages, "build-essential"));
    if (can_build || !container_runtimes(ctx, cluster->id).has_plugin ||
        db_exists(ctx, "select from image_files where image_id = $1", PARAMS(DB_INT(image->id))))
        return NULL;
    return "The cluster's jobs may use --container-image, whose plugin must be built for the new Slurm. Have an "
           "operator add gcc, libc6-dev and libslurm-dev (or slurm-smd-dev) to the version's packages";
}

bool container_needs_toolkit(Context *ctx, const Cluster *cluster) {
    const Plan *plan = plan_get(ctx, cluster->plan_id);
    return plan && plan->gpus && !cluster->simulated;
}

ContainerSupport container_support(Context *ctx, const Cluster *cluster) {
    const Image *image = image_of_cluster(ctx, cluster);
    if (!image || !slurm_release_is_before(ctx->arena, image->slurm_version, "23.11"))
        return CONTAINERS_OFFERED;
    return db_exists(ctx, "select from clusters where id = $1 and had_containers", PARAMS(DB_INT(cluster->id)))
               ? CONTAINERS_KEPT
               : CONTAINERS_REFUSED;
}

TextList container_runtime_warnings(Context *ctx, const Cluster *cluster, const ContainerRuntimes *runtimes) {
    Arena *arena = ctx->arena;
    TextList warnings = {0};
    if (!runtimes->known)
        return warnings;
    ContainerSupport support = container_support(ctx, cluster);
    if (support == CONTAINERS_KEPT && runtimes->crun)
        text_list_add(arena, &warnings,
                      CONTAINERS_NEED ". This cluster keeps srun --container, but its Slurm runs only one such task on "
                                      "a node, and gives it no variables for GPUs or MPI.");
    if (support == CONTAINERS_REFUSED && !runtimes->has_pyxis)
        text_list_add(arena, &warnings,
                      CONTAINERS_NEED
                      ", so this cluster refuses srun --container. Use an image version with a later Slurm.");
    else if (!runtimes->crun && !runtimes->has_pyxis)
        text_list_format(arena, &warnings,
                         "The image version %s has no container runtime. Update the image to a version that "
                         "lists crun, skopeo and umoci.",
                         cluster->image);
    else if (support == CONTAINERS_OFFERED && !runtimes->serves_images)
        text_list_add(arena, &warnings,
                      "srun --container-image is not available until every node has an image version that lists gcc, "
                      "libc6-dev, libslurm-dev and squashfs-tools, as the latest ones do. Use Update Image.");
    if (runtimes->has_pyxis && !runtimes->has_toolkit && container_needs_toolkit(ctx, cluster))
        text_list_add(arena, &warnings,
                      "A worker lacks NVIDIA's container toolkit. Pyxis's containers there get no driver libraries, so "
                      "CUDA does not work in them. Install the toolkit, then Reconfigure.");
    if (runtimes->pyxis_fault)
        text_list_format(arena, &warnings, "On %s.%s", runtimes->pyxis_fault,
                         runtimes->serves_images ? " Drover's own plugin serves there instead." : "");
    return warnings;
}
