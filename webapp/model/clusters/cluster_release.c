#include "model/clusters/cluster_release.h"

#include "db/db.h"
#include "model/catalog/slurm_support.h"
#include "slurm/release.h"

// NULL until it has reported, and again from when Update Image touches it until it has reported once more.
static const char *controller_version(Context *ctx, const Cluster *cluster) {
    TextList found = db_texts(ctx,
                              "select c.found_slurm from clusters c where c.id = $1 and c.found_slurm is not null"
                              " and not exists (select from nodes n where n.cluster_id = c.id and n.is_controller"
                              "  and n.old_image_id = c.image_id and n.found_slurm is null)",
                              PARAMS(DB_INT(cluster->id)));
    return found.count && slurm_release_of(ctx->arena, found.items[0]) ? found.items[0] : NULL;
}

static Image *image_as_expected(Context *ctx, const Cluster *cluster) {
    const Image *stored = image_get(ctx, cluster->image_id);
    TextList provider = db_texts(ctx, "select provider from plans p join sites s on s.id = p.site_id where p.id = $1",
                                 PARAMS(DB_INT(cluster->plan_id)));
    return stored && provider.count ? image_on(ctx->arena, stored, provider.items[0]) : NULL;
}

Image *image_of_cluster(Context *ctx, const Cluster *cluster) {
    Image *image = image_as_expected(ctx, cluster);
    const char *version = controller_version(ctx, cluster);
    if (image && version) {
        image->found_slurm = version;
        image->slurm_version = slurm_release_of(ctx->arena, version);
    }
    return image;
}

bool cluster_release_note(Context *ctx, const Node *node, const char *version) {
    return !slurm_release_of(ctx->arena, version) ||
           db_run(ctx,
                  "with noted as (update nodes set found_slurm = $2 where id = $1 returning cluster_id)"
                  " update clusters set found_slurm = $2 where $3 and id in (select cluster_id from noted)",
                  PARAMS(DB_INT(node->id), version, DB_BOOL(node->roles & NODE_CONTROLLER)));
}

const char *cluster_preferred_release(Context *ctx, const Cluster *cluster) {
    const Image *image = image_get(ctx, cluster->image_id);
    return text_or(slurm_release_of(ctx->arena, controller_version(ctx, cluster)),
                   image ? image->declared_slurm_version : "");
}

// There is no way back from a new release, so a controller takes none but those that the catalog shows for its image.
// Every other node follows the controller.
TextList cluster_releases_for_node(Context *ctx, const Cluster *cluster, const Node *node) {
    Arena *arena = ctx->arena;
    const char *present = slurm_release_of(arena, cluster->found_slurm);
    TextList releases = {0};
    if (!present || cluster->status != STATUS_RUNNING)
        return releases;
    text_list_add(arena, &releases, present);
    const Image *image = node->roles & NODE_CONTROLLER ? image_as_expected(ctx, cluster) : NULL;
    if (!image)
        return releases;
    const char *shown[] = {image->declared_slurm_version, image->slurm_version};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        if (!text_list_has(releases, shown[i]) && !slurm_upgrade_obstacle(arena, present, shown[i]))
            text_list_add(arena, &releases, shown[i]);
    return releases;
}

NodeSlurmList cluster_other_releases(Context *ctx, const Cluster *cluster) {
    Rows rows = db_query(ctx,
                         "select name, found_slurm from nodes where cluster_id = $1 and removal is null"
                         " and left(found_slurm, 5) <> left($2, 5) order by id",
                         PARAMS(DB_INT(cluster->id), cluster->found_slurm));
    NodeSlurmList others = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &others) = (NodeSlurm){row_text(row, "name"), row_text(row, "found_slurm")};
    return others;
}
