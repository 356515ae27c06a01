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
            "  bool_and(has_toolkit) filter (where is_worker) as has_toolkit,"
            "  coalesce(min(n.name || ': ' || pyxis_fault), case when bool_or(has_pyxis) then"
            "    min(n.name || ': Pyxis is not installed there, and is left off') filter (where not has_pyxis) end)"
            "    as pyxis_fault"
            " from node_runtimes r join nodes n on n.id = r.node_id"
            " where n.cluster_id = $1 and n.released_at is null and (is_login or is_worker) having count(*) > 0",
            PARAMS(DB_INT(cluster_id)), &row))
        return (ContainerRuntimes){0};
    return (ContainerRuntimes){.known = true,
                               .crun = row_text(row, "crun"),
                               .enroot = row_text(row, "enroot"),
                               .has_pyxis = row_bool(row, "has_pyxis"),
                               .has_importer = row_bool(row, "has_importer"),
                               .has_toolkit = row_bool(row, "has_toolkit"),
                               .pyxis_fault = row_text(row, "pyxis_fault")};
}

bool container_runtimes_set(Context *ctx, Id node_id, const ContainerRuntimes *found) {
    return db_run(ctx,
                  "insert into node_runtimes (node_id, crun, enroot, has_pyxis, has_importer, has_toolkit, pyxis_fault)"
                  " values ($1, $2, $3, $4, $5, $6, $7) on conflict (node_id) do update set crun = $2, enroot = $3,"
                  " has_pyxis = $4, has_importer = $5, has_toolkit = $6, pyxis_fault = $7",
                  PARAMS(DB_INT(node_id), found->crun, found->enroot, DB_BOOL(found->has_pyxis),
                         DB_BOOL(found->has_importer), DB_BOOL(found->has_toolkit), found->pyxis_fault));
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
    else if (!runtimes->has_toolkit && container_needs_toolkit(ctx, cluster))
        text_list_add(arena, &warnings,
                      "A worker lacks NVIDIA's container toolkit. Containers there get the GPU devices but not the "
                      "driver's libraries, so CUDA does not work in them. Install the toolkit, then Reconfigure.");
    if (runtimes->pyxis_fault)
        text_list_format(arena, &warnings, "srun --container-image is not available. On %s.", runtimes->pyxis_fault);
    return warnings;
}
