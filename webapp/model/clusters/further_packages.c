#include "model/clusters/further_packages.h"

#include "db/db.h"
#include "model/catalog/package_names.h"
#include "model/clusters/action.h"

ActionPart preview_packages, store_packages;

TextList further_packages(Context *ctx, Id cluster_id) {
    return db_texts(ctx, "select unnest(names) from further_packages where cluster_id = $1",
                    PARAMS(DB_INT(cluster_id)));
}

bool further_packages_store(Context *ctx, Id cluster_id, TextList typed) {
    TextList names = package_names_read(ctx, "packages", typed);
    if (failed(ctx))
        return false;
    if (!names.count)
        return db_run(ctx, "delete from further_packages where cluster_id = $1", PARAMS(DB_INT(cluster_id)));
    return db_run(ctx, "insert into further_packages values ($1, $2) on conflict (cluster_id) do update set names = $2",
                  PARAMS(DB_INT(cluster_id), db_array(ctx->arena, names)));
}

bool preview_packages(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)cluster;
    package_names_read(ctx, "packages", request->packages);
    preview_add(ctx, &preview->effects, "Every node installs those that it lacks, and so do nodes that come later.");
    preview_add(ctx, &preview->effects,
                "Nothing is removed: a package that you take off the list stays where it is. Slurm and the GPU driver "
                "stay as they are.");
    preview_add(ctx, &preview->warnings,
                "What a new package needs may be upgraded beside running jobs, and its service restarted.");
    return !failed(ctx);
}

bool store_packages(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    if (!further_packages_store(ctx, cluster->id, request->packages))
        return false;
    preview->audited = text_or(text_join(ctx->arena, further_packages(ctx, cluster->id), ", "), "none");
    return true;
}
