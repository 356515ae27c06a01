#include "model/catalog/site.h"

#include "db/db.h"
#include "model/kit/sealed.h"

static SiteList read_sites(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    SiteList sites = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &sites) = (CatalogSite){
            .id = row_int(row, "id"),
            .name = row_text(row, "name"),
            .title = row_text(row, "title"),
            .provider = row_text(row, "provider"),
            .package_mirror = row_text(row, "package_mirror"),
            .power_cycle_command = sealed_to_text(ctx, row_text(row, "sealed_power_cycle_command")),
            .reimage_command = sealed_to_text(ctx, row_text(row, "sealed_reimage_command")),
            .attach_command = sealed_to_text(ctx, row_text(row, "sealed_attach_command")),
            .public_addresses = row_texts(row, "public_addresses"),
            .vpc_ranges = row_texts(row, "vpc_ranges"),
            .projects_trust_each_other = row_bool(row, "projects_trust_each_other"),
            .command_seconds = (int)row_int(row, "command_seconds"),
        };
    }
    return sites;
}

bool site_is_local(const CatalogSite *site) {
    return text_equal(site->provider, "local");
}

SiteList site_list(Context *ctx) {
    return read_sites(ctx, "select * from sites where retired_at is null order by name", NO_PARAMS);
}

CatalogSite *site_get(Context *ctx, Id id) {
    SiteList sites = read_sites(ctx, "select * from sites where id = $1", PARAMS(DB_INT(id)));
    if (!sites.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such site");
    return sites.items;
}

CatalogSite *site_named(Context *ctx, const char *name) {
    return read_sites(ctx, "select * from sites where name = $1 and retired_at is null for share", PARAMS(name)).items;
}
