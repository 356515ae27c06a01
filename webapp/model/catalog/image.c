#include "model/catalog/image.h"

#include <string.h>

#include "base/json.h"
#include "db/db.h"
#include "model/catalog/slurm_support.h"
#include "model/kit/sealed.h"

#define SELECT_IMAGES                                                                                                  \
    "select i.*, f.name as family, f.title as family_title, f.description as family_description,"                      \
    "  i.position = (select max(position) from images where family_id = f.id and retired_at is null) as latest"        \
    " from images i join image_families f on f.id = i.family_id"

static void read_alternatives(Context *ctx, Image *image, const char *text) {
    json_t *alternatives = json_parse(ctx, bytes_of(text));
    for (void *at = json_object_iter(alternatives); at; at = json_object_iter_next(alternatives, at)) {
        const char *package = json_object_iter_key(at);
        *LIST_PUSH(ctx->arena, &image->alternatives) =
            (ImageAlternative){package, json_get_texts(ctx->arena, alternatives, package)};
    }
}

// Any provider counts where it is NULL.
static void settle_slurm(Arena *arena, Image *image, const char *provider) {
    image->found_slurm = NULL;
    FOR_EACH (found, image->found_on)
        if ((!provider || text_equal(found->provider, provider)) &&
            (!image->found_slurm || strverscmp(found->version, image->found_slurm) > 0))
            image->found_slurm = found->version;
    image->slurm_version = text_or(slurm_release_of(arena, image->found_slurm), image->declared_slurm_version);
}

static void read_found_slurm(Context *ctx, Image *image, const char *text) {
    const json_t *found = json_parse(ctx, bytes_of(text));
    FOR_EACH_TEXT (provider, image->providers)
        if (json_get_text(found, provider))
            *LIST_PUSH(ctx->arena, &image->found_on) = (ImageSlurm){provider, json_get_text(found, provider)};
    settle_slurm(ctx->arena, image, NULL);
}

static ImageList read_images(Context *ctx, const char *sql, DbParams params) {
    Rows rows = db_query(ctx, sql, params);
    ImageList images = {0};
    for (size_t i = 0; i < rows.count; i++) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &images) = (Image){
            .id = row_int(row, "id"),
            .name = row_text(row, "name"),
            .family = row_text(row, "family"),
            .family_title = row_text(row, "family_title"),
            .family_description = row_text(row, "family_description"),
            .os = row_text(row, "os"),
            .release = row_text(row, "release"),
            .declared_slurm_version = row_text(row, "slurm_version"),
            .packages = row_texts(row, "packages"),
            .providers = row_texts(row, "providers"),
            .gpu = row_bool(row, "gpu"),
            .setup_script = sealed_to_text(ctx, row_text(row, "sealed_setup_script")),
            .sources = package_sources_from_json(ctx->arena, json_parse(ctx, bytes_of(row_text(row, "sources")))),
            .containers = row_texts(row, "containers"),
            .example = row_text(row, "example"),
            .opt_in = row_bool(row, "opt_in"),
            .untested = row_bool(row, "untested"),
            .notes = row_text(row, "notes"),
            .worked_on = row_texts(row, "worked_on"),
            .latest = row_bool(row, "latest"),
        };
        read_alternatives(ctx, &images.items[i], row_text(row, "alternatives"));
        read_found_slurm(ctx, &images.items[i], row_text(row, "found_slurm"));
    }
    return images;
}

ImageList image_list(Context *ctx) {
    return read_images(ctx, SELECT_IMAGES " where i.retired_at is null order by f.id, i.position desc", NO_PARAMS);
}

Image *image_get(Context *ctx, Id id) {
    ImageList images = read_images(ctx, SELECT_IMAGES " where i.id = $1", PARAMS(DB_INT(id)));
    if (!images.count)
        fail(ctx, ERROR_NOT_FOUND, "There is no such image");
    return images.items;
}

static Image *hold(Context *ctx, const char *name) {
    return read_images(ctx, SELECT_IMAGES " where i.name = $1 and i.retired_at is null for share of i", PARAMS(name))
        .items;
}

Image *image_named(Context *ctx, const char *name) {
    if (!text_is_empty(name))
        return hold(ctx, name);
    ImageList images = image_list_by_default(ctx);
    return images.count ? hold(ctx, images.items[0].name) : NULL;
}

static bool has_worked(const Image *image, const Plan *plan) {
    return plan ? text_list_has(image->worked_on, plan->provider) : image->worked_on.count > 0;
}

bool image_is_surer(const Image *image, const Image *other, const Plan *plan) {
    if (!other || image->opt_in != other->opt_in)
        return !other || other->opt_in;
    if (has_worked(image, plan) != has_worked(other, plan))
        return has_worked(image, plan);
    return other->untested && !image->untested;
}

static const Image *surest(Arena *arena, ImageList images, const Plan *plan) {
    const Image *best = NULL;
    FOR_EACH (image, images)
        if (!(plan && image_obstacle(arena, image, plan)) && image_is_surer(image, best, plan))
            best = image;
    return best;
}

Image *image_default_for(Context *ctx, const Plan *plan) {
    const Image *best = surest(ctx->arena, image_list(ctx), plan);
    return best ? hold(ctx, best->name) : NULL;
}

ImageList image_list_by_default(Context *ctx) {
    ImageList images = image_list(ctx);
    const Image *best = surest(ctx->arena, images, NULL);
    ImageList ordered = {0};
    if (best)
        *LIST_PUSH(ctx->arena, &ordered) = *best;
    FOR_EACH (image, images)
        if (image != best)
            *LIST_PUSH(ctx->arena, &ordered) = *image;
    return ordered;
}

bool image_note_worked(Context *ctx, Id node_id) {
    return db_run(ctx,
                  "update images i set worked_on = worked_on || s.provider from nodes n"
                  " join clusters c on c.id = n.cluster_id join plans p on p.id = c.plan_id"
                  " join sites s on s.id = p.site_id where n.id = $1 and i.id = c.image_id"
                  " and coalesce(n.old_image_id, i.id) = i.id and s.provider <> all(i.worked_on)",
                  PARAMS(DB_INT(node_id)));
}

bool image_forget_worked(Context *ctx, Id id) {
    return db_run(ctx, "update images set worked_on = '{}', found_slurm = '{}' where id = $1", PARAMS(DB_INT(id)));
}

bool image_note_slurm(Context *ctx, Id id, const char *provider, const char *version) {
    return !slurm_release_of(ctx->arena, version) ||
           db_run(ctx,
                  "update images set found_slurm = found_slurm || jsonb_build_object($2::text, $3::text)"
                  " where id = $1 and found_slurm ->> $2::text is distinct from $3::text",
                  PARAMS(DB_INT(id), provider, version));
}

Image *image_on(Arena *arena, const Image *image, const char *provider) {
    Image *copy = ARENA_NEW(arena, Image);
    *copy = *image;
    settle_slurm(arena, copy, provider);
    return copy;
}

const char *image_lack(Arena *arena, const Image *image) {
    FOR_EACH (source, image->sources)
        if (!source->key)
            return text_format(
                arena,
                "%s needs the %ssigning key of its package source %s. An operator adds that under Catalog, "
                "Images, or removes the source if the machines get its packages another way",
                image->name, source->url ? "" : "URL and ", source->name);
    return NULL;
}

const char *image_obstacle(Arena *arena, const Image *image, const Plan *plan) {
    if (text_list_has(image->providers, plan->provider))
        return NULL;
    return text_format(arena, "%s is not for %s sites, and this plan's machines are at the %s site %s", image->name,
                       plan->provider, plan->provider, plan->site);
}
