#include "model/catalog/package_source.h"

static const Pattern URL = {"^(https?://[][A-Za-z0-9.:-]+|file:/*)(/[A-Za-z0-9._~+:%/-]*)?$", 300,
                            "an http, https or file URL without spaces or a query"};
static const Pattern SUITE = {"^[A-Za-z0-9._~+/-]+$", 100, "a code name like trixie, or / for a flat repository"};
static const Pattern COMPONENT = {"^[A-Za-z0-9][A-Za-z0-9._+/-]*$", 100, "names like main"};

const CatalogField PACKAGE_SOURCE_FIELDS[] = {
    {"name", "Name", ENTRY_NAME, .flags = ENTRY_REQUIRED},
    {"url", "URL", ENTRY_LINE, .pattern = &URL,
     .hint = "Of the repository, or of your mirror of it. Without a password: a cluster's root can read it."},
    {"suite", "Suite", ENTRY_LINE, .pattern = &SUITE, .usual = "/",
     .hint = "A code name like trixie, or / for a flat repository such as NVIDIA's."},
    {"components", "Components", ENTRY_WORDS, .pattern = &COMPONENT, .hint = "Like main. A flat repository has none."},
    {"key", "Signing key", ENTRY_SIGNING_KEY,
     .hint = "The repository's OpenPGP public key, of up to 64 KiB. It is trusted for this source alone."},
    {0},
};

static json_t *read_source(Context *ctx, const char *prefix, const json_t *given) {
    size_t faults = ctx->error.fields.count;
    json_t *source =
        catalog_fields_read(ctx, PACKAGE_SOURCE_FIELDS, COUNT_OF(PACKAGE_SOURCE_FIELDS) - 1, prefix, given);
    if (ctx->error.fields.count > faults)
        return NULL;
    if (json_get_text(source, "key") && !json_get_text(source, "url")) {
        fail_field(ctx, text_format(ctx->arena, "%surl", prefix), "URL is required");
        return NULL;
    }
    bool is_flat = text_ends_with(json_get_text(source, "suite"), "/");
    if (is_flat == catalog_value_is_empty(json_object_get(source, "components")))
        return source;
    fail_field(ctx, text_format(ctx->arena, "%scomponents", prefix), "%s",
               is_flat ? "A flat repository, whose suite ends in /, has no components"
                       : "This suite needs a component, like main. A flat repository's suite ends in /");
    return NULL;
}

size_t package_source_place(const json_t *sources, const char *name) {
    size_t place = 0;
    while (place < json_array_size(sources) && !text_equal(json_get_text(json_array_get(sources, place), "name"), name))
        place++;
    return place;
}

static bool check_name_is_free(Context *ctx, const char *prefix, const json_t *sources, const json_t *source) {
    return !json_array_get(sources, package_source_place(sources, json_get_text(source, "name"))) ||
           fail_field(ctx, text_format(ctx->arena, "%sname", prefix), "Another source of the version has this name");
}

// apt refuses all its sources when one is listed twice with different keys.
static bool check_place_is_free(Context *ctx, const char *prefix, const json_t *sources, const json_t *source) {
    const char *url = json_get_text(source, "url");
    PackageSourceList others = package_sources_from_json(ctx->arena, sources);
    FOR_EACH (other, others)
        if (url && other->url && text_equal(other->suite, json_get_text(source, "suite")) &&
            (text_equal(other->url, url) || text_equal(text_format(ctx->arena, "%s/", other->url), url) ||
             text_equal(other->url, text_format(ctx->arena, "%s/", url))))
            return fail_field(ctx, text_format(ctx->arena, "%surl", prefix), "The source %s has this URL and suite",
                              other->name);
    return true;
}

json_t *package_source_read(Context *ctx, const char *prefix, const json_t *others, const json_t *given) {
    json_t *source = read_source(ctx, prefix, given);
    return source && check_name_is_free(ctx, prefix, others, source) && check_place_is_free(ctx, prefix, others, source)
               ? source
               : NULL;
}

json_t *package_sources_read(Context *ctx, const char *path, const json_t *given) {
    if (!json_is_array(given) || json_array_size(given) > PACKAGE_SOURCE_LIMIT) {
        fail_field(ctx, path, "Package sources must be a list of at most %d", PACKAGE_SOURCE_LIMIT);
        return NULL;
    }
    json_t *sources = json_keep(ctx->arena, json_array());
    for (size_t i = 0; i < json_array_size(given); i++) {
        const char *item = text_format(ctx->arena, "%s[%zu]", path, i);
        if (json_is_object(json_array_get(given, i)))
            json_array_append(sources, package_source_read(ctx, text_format(ctx->arena, "%s.", item), sources,
                                                           json_array_get(given, i)));
        else
            fail_field(ctx, item, "This must be an object, in braces");
    }
    return json_array_size(sources) == json_array_size(given) ? sources : NULL;
}

PackageSourceList package_sources_from_json(Arena *arena, const json_t *sources) {
    PackageSourceList list = {0};
    for (size_t i = 0; i < json_array_size(sources); i++) {
        const json_t *source = json_array_get(sources, i);
        *LIST_PUSH(arena, &list) =
            (PackageSource){json_get_text(source, "name"), json_get_text(source, "url"), json_get_text(source, "suite"),
                            json_get_texts(arena, source, "components"), json_get_text(source, "key")};
    }
    return list;
}

static json_t *without_keys(Arena *arena, const json_t *sources) {
    json_t *copy = json_keep(arena, json_deep_copy(sources));
    for (size_t i = 0; i < json_array_size(copy); i++)
        json_object_del(json_array_get(copy, i), "key");
    return copy;
}

bool package_sources_are_same(Arena *arena, const json_t *left, const json_t *right) {
    return json_equal(without_keys(arena, left), without_keys(arena, right));
}
