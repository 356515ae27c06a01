// Builds local nodes' images ahead of their first use. It goes by the shipped catalog, so it needs no database.
#include <stdlib.h>

#include "commands/commands.h"
#include "model/catalog/catalog.h"
#include "providers/local/image.h"

// The default is the latest version of the first family.
static const json_t *find_version(const json_t *catalog, const char *name) {
    const json_t *families = json_object_get(catalog, "image_families");
    for (size_t f = 0; f < json_array_size(families); f++) {
        const json_t *versions = json_object_get(json_array_get(families, f), "versions");
        for (size_t v = json_array_size(versions); v-- > 0;)
            if (!name || text_equal(json_get_text(json_array_get(versions, v), "name"), name))
                return json_array_get(versions, v);
    }
    return NULL;
}

static bool build(Context *ctx, const json_t *catalog, const char *name) {
    const json_t *version = find_version(catalog, name);
    if (!version)
        return fail(ctx, ERROR_NOT_FOUND, "The shipped catalog has no image \"%s\"", text_or(name, ""));
    return local_build_image(ctx, &(LocalImage){.name = json_get_text(version, "name"),
                                                .release = json_get_text(version, "release"),
                                                .packages = json_get_texts(ctx->arena, version, "packages")});
}

int command_image(Context *ctx, int argc, char **argv) {
    if (argc < 2 || !text_equal(argv[1], "build"))
        fail(ctx, ERROR_MALFORMED, "Say what to do with an image");
    const json_t *catalog = failed(ctx) ? NULL : catalog_read_shipped(ctx);
    bool built = catalog && (argc > 2 || build(ctx, catalog, NULL));
    for (int i = 2; built && i < argc; i++)
        built = build(ctx, catalog, argv[i]);
    return built ? EXIT_SUCCESS : EXIT_FAILURE;
}
