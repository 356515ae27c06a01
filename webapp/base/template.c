#include "base/template.h"

#include <ClearSilver.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/files.h"
#include "base/log.h"
#include "base/settings.h"

enum {
    USUAL_PAGE_SIZE = 60 * 1024
};

typedef struct {
    const char *path;
    CSPARSE *parse;
} Template;

// Parsed templates last as long as the process.
static Arena *cache_arena;
static LIST_OF(Template) cache;

// The macros of every page. They are larger than any page, so all share one copy.
static const char KIT_PATH[] = "console/kit/parts/kit.cs";
static const CSPARSE *kit;

static const char *describe(Arena *arena, NEOERR *error) {
    STRING text;
    string_init(&text);
    nerr_error_string(error, &text);
    const char *copy = text_trim(arena, text.buf);
    string_clear(&text);
    nerr_ignore(&error);
    return copy;
}

// For calls that fail only when memory runs out.
static void must(Arena *arena, NEOERR *error) {
    if (error == STATUS_OK)
        return;
    log_error("template data: %s", describe(arena, error));
    abort();
}

static bool is_for_console(const char *path) {
    return text_starts_with(path, "console/");
}

// A call points straight at its macro, so a template needs the borrowed ones only while it is parsed.
static NEOERR *parse_with_macros(CSPARSE *parsed, const char *path, CS_MACRO *borrowed) {
    parsed->macros = borrowed;
    NEOERR *error = cs_parse_file(parsed, path);
    CS_MACRO **end_of_own = &parsed->macros;
    while (*end_of_own != borrowed)
        end_of_own = &(*end_of_own)->next;
    *end_of_own = NULL;
    return error;
}

static CSPARSE *parse(Context *ctx, const char *path, CS_MACRO *borrowed) {
    HDF *config = NULL;
    must(ctx->arena, nerr_init());
    must(ctx->arena, hdf_init(&config));
    must(ctx->arena, hdf_set_value(config, "hdf.loadpaths.0", share_path(ctx, "templates")));
    must(ctx->arena, hdf_set_value(config, "Config.VarEscapeMode", is_for_console(path) ? "html" : "none"));
    CSPARSE *parsed = NULL;
    NEOERR *error = cs_init(&parsed, config);
    if (error == STATUS_OK)
        error = parse_with_macros(parsed, path, borrowed);
    if (error == STATUS_OK)
        return parsed;
    fail(ctx, ERROR_INTERNAL, "Template %s: %s", path, describe(ctx->arena, error));
    cs_destroy(&parsed);
    hdf_destroy(&config);
    return NULL;
}

static CSPARSE *load(Context *ctx, const char *path) {
    for (size_t i = 0; i < cache.count; i++)
        if (strcmp(cache.items[i].path, path) == 0)
            return cache.items[i].parse;
    bool is_page = is_for_console(path);
    if (is_page && !kit)
        kit = parse(ctx, KIT_PATH, NULL);
    if (is_page && !kit)
        return NULL;
    CSPARSE *parsed = parse(ctx, path, is_page ? kit->macros : NULL);
    if (!parsed)
        return NULL;
    cache_arena = cache_arena ? cache_arena : arena_new();
    *LIST_PUSH(cache_arena, &cache) = (Template){text_copy(cache_arena, path), parsed};
    return parsed;
}

bool template_load_all(Context *ctx, const char *folder) {
    TextList folders = {0};
    text_list_add(ctx->arena, &folders, folder);
    for (size_t i = 0; i < folders.count; i++) {
        TextList names;
        if (!folder_list(ctx, share_path(ctx, text_format(ctx->arena, "templates/%s", folders.items[i])), &names))
            return false;
        for (size_t n = 0; n < names.count; n++) {
            const char *path = text_format(ctx->arena, "%s/%s", folders.items[i], names.items[n]);
            bool is_folder = file_exists(share_path(ctx, text_format(ctx->arena, "templates/%s/.", path)));
            if (is_folder && !text_equal(names.items[n], "parts"))
                text_list_add(ctx->arena, &folders, path);
            else if (text_ends_with(path, ".cs") && !load(ctx, path))
                return false;
        }
    }
    return true;
}

static NEOERR *collect(void *buffer, char *text) {
    buffer_add(buffer, text);
    return STATUS_OK;
}

const char *template_render(Context *ctx, const char *path, View *view) {
    CSPARSE *parsed = load(ctx, path);
    if (!parsed)
        return NULL;
    Buffer output = {.arena = ctx->arena};
    if (is_for_console(path))
        buffer_reserve(&output, USUAL_PAGE_SIZE);
    HDF *config = parsed->hdf;
    parsed->hdf = view_tree(view);
    NEOERR *error = cs_render(parsed, &output, collect);
    parsed->hdf = config;
    if (error == STATUS_OK)
        return buffer_text(&output);
    fail(ctx, ERROR_INTERNAL, "Template %s: %s", path, describe(ctx->arena, error));
    return NULL;
}
