#include "model/clusters/further_packages.h"

#include "db/db.h"
#include "model/catalog/package_names.h"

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
