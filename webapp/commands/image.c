// Builds local nodes' images ahead of their first use.
#include <stdlib.h>

#include "base/settings.h"
#include "commands/commands.h"
#include "db/db.h"
#include "model/catalog/catalog.h"
#include "model/catalog/image.h"
#include "providers/local/image.h"

// The default is the latest version of the first family that is not opt-in.
static const Image *find_shipped(Context *ctx, const char *name) {
    const json_t *families = json_object_get(catalog_read_shipped(ctx), "image_families");
    for (size_t f = 0; f < json_array_size(families); f++) {
        const json_t *versions = json_object_get(json_array_get(families, f), "versions");
        for (size_t v = json_array_size(versions); v-- > 0;) {
            const json_t *version = json_array_get(versions, v);
            if (name ? !text_equal(json_get_text(version, "name"), name) : json_get_bool(version, "opt_in"))
                continue;
            Image *image = ARENA_NEW(ctx->arena, Image);
            *image = (Image){.name = json_get_text(version, "name"),
                             .release = json_get_text(version, "release"),
                             .packages = json_get_texts(ctx->arena, version, "packages"),
                             .providers = json_get_texts(ctx->arena, version, "providers")};
            return image;
        }
    }
    return NULL;
}

// A first start builds its image before there is a database, so the shipped catalog stands in where none answers.
static const Image *find(Context *ctx, const char *name) {
    const Image *image = NULL;
    const char *silence = "no database is set";
    if (ctx->db) {
        image = name ? image_named(ctx, name) : image_default_for(ctx, &(Plan){.provider = "local"});
        silence = error_take(ctx).message;
    }
    if (!image && (silence || !name))
        image = find_shipped(ctx, name);
    if (!image && silence)
        fail(ctx, ERROR_NOT_FOUND, "The shipped catalog has no image \"%s\", and the console's cannot be read: %s",
             text_or(name, ""), silence);
    else if (!image)
        fail(ctx, ERROR_NOT_FOUND, "The catalog has no image \"%s\"", text_or(name, ""));
    else if (!text_list_has(image->providers, "local"))
        fail(ctx, ERROR_INVALID, "%s is not for local nodes. Registered machines install it themselves", image->name);
    return failed(ctx) ? NULL : image;
}

static bool build(Context *ctx, const char *name) {
    const Image *image = find(ctx, name);
    return image && local_build_image(ctx, &(LocalImage){image->name, image->release, image->packages});
}

int command_image(Context *ctx, int argc, char **argv) {
    if (argc < 2 || !text_equal(argv[1], "build"))
        fail(ctx, ERROR_MALFORMED, "Say what to do with an image");
    else if (ctx->settings->database)
        ctx->db = db_open(ctx->settings->database, "drover");
    bool built = !failed(ctx) && (argc > 2 || build(ctx, NULL));
    for (int i = 2; built && i < argc; i++)
        built = build(ctx, argv[i]);
    return built ? EXIT_SUCCESS : EXIT_FAILURE;
}
