#include "model/catalog.h"

#include "base/files.h"
#include "base/settings.h"
#include "db/db.h"

enum {
    CATALOG_LIMIT = 1024 * 1024
};

const json_t *catalog_read_shipped(Context *ctx) {
    Bytes text;
    return file_read(ctx, share_path(ctx, "conf/catalog.json"), CATALOG_LIMIT, &text) ? json_parse(ctx, text) : NULL;
}

bool catalog_import(Context *ctx, const json_t *catalog) {
    const char *text = json_print(ctx->arena, catalog);
    db_begin(ctx);
    db_run(ctx,
           "insert into sites (name, title, provider)"
           " select name, title, provider from jsonb_populate_recordset(null::sites, $1::jsonb -> 'sites')",
           PARAMS(text));
    db_run(ctx,
           "insert into image_families (name, title, description) select name, title, description"
           " from jsonb_populate_recordset(null::image_families, $1::jsonb -> 'image_families')",
           PARAMS(text));
    db_run(ctx,
           "insert into images (family_id, name, position, release, slurm_version, packages)"
           " select f.id, i.name, v.position, i.release, i.slurm_version, i.packages"
           " from jsonb_array_elements($1::jsonb -> 'image_families') family"
           " join image_families f on f.name = family ->> 'name',"
           " jsonb_array_elements(family -> 'versions') with ordinality v (version, position),"
           " jsonb_populate_record(null::images, v.version) i",
           PARAMS(text));
    db_run(ctx,
           "insert into plans (site_id, name, title, cpus, memory_mib, gpus, gpu_model, gpu_type, gpu_memory_mib,"
           "  simulated, node_limit)"
           " select s.id, p.name, p.title, p.cpus, p.memory_mib, p.gpus, p.gpu_model, p.gpu_type, p.gpu_memory_mib,"
           "  coalesce(p.simulated, false), p.node_limit"
           " from jsonb_array_elements($1::jsonb -> 'plans') plan join sites s on s.name = plan ->> 'site',"
           " jsonb_populate_record(null::plans, plan) p",
           PARAMS(text));
    return db_end(ctx);
}
