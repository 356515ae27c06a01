#include "base/template.h"

#include <ClearSilver.h>
#include <glib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/files.h"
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

static const char CONSOLE[] = "console";
static const char KIT_PATH[] = "console/kit/macros/kit.cs";

typedef struct {
    Context *ctx;
    TextList macros_read;
} Reading;

static bool fail_with(Context *ctx, const char *path, NEOERR *error) {
    STRING text;
    string_init(&text);
    nerr_error_string(error, &text);
    fail(ctx, ERROR_INTERNAL, "Template %s: %s", path, text_trim(ctx->arena, text.buf));
    string_clear(&text);
    nerr_ignore(&error);
    return false;
}

// ClearSilver refuses to define a macro twice, so a file of macros is empty from its second include on.
static NEOERR *read_include(void *argument, HDF *stage, const char *path, char **content) {
    (void)stage;
    Reading *reading = argument;
    if (text_list_has(reading->macros_read, path)) {
        *content = g_strdup("");
        return STATUS_OK;
    }
    if (strstr(path, "/macros/"))
        text_list_add(reading->ctx->arena, &reading->macros_read, text_copy(reading->ctx->arena, path));
    return ne_load_file(share_path(reading->ctx, text_format(reading->ctx->arena, "templates/%s", path)), content);
}

// `paths` are what `source` can render.
static bool parse(Context *ctx, const char *source, const char *escaping, TextList paths) {
    View *settings = view_new(ctx->arena);
    view_set(settings, "Config.VarEscapeMode", escaping);
    CSPARSE *parsed = NULL;
    Reading reading = {.ctx = ctx};
    NEOERR *error = cs_init(&parsed, view_stage(settings, NULL));
    if (error == STATUS_OK) {
        cs_register_fileload(parsed, &reading, read_include);
        error = cs_parse_string(parsed, g_strdup(source), strlen(source));
    }
    if (error != STATUS_OK) {
        cs_destroy(&parsed);
        return fail_with(ctx, paths.count == 1 ? paths.items[0] : CONSOLE, error);
    }
    cache_arena = cache_arena ? cache_arena : arena_new();
    FOR_EACH_TEXT (path, paths)
        *LIST_PUSH(cache_arena, &cache) = (Template){text_copy(cache_arena, path), parsed};
    return true;
}

static bool parse_alone(Context *ctx, const char *path) {
    return parse(ctx, text_format(ctx->arena, "<?cs include!\"%s\" ?>", path), "none", (TextList){&path, 1, 1});
}

// Macros belong to the template that defines them, and a copy of the kit for every page would double the memory of
// the console. So all pages are branches of one template.
static bool parse_console(Context *ctx, TextList paths) {
    Buffer source = {.arena = ctx->arena};
    buffer_format(&source, "<?cs if:0 ?><?cs include!\"%s\" ?>", KIT_PATH);
    FOR_EACH_TEXT (path, paths)
        buffer_format(&source, "<?cs elif:" VIEW_TEMPLATE " == \"%s\" ?><?cs include!\"%s\" ?>", path, path);
    buffer_add(&source, "<?cs /if ?>");
    return parse(ctx, buffer_text(&source), "html", paths);
}

static bool list_templates(Context *ctx, const char *folder, TextList *paths) {
    TextList folders = {0};
    text_list_add(ctx->arena, &folders, folder);
    for (size_t i = 0; i < folders.count; i++) {
        TextList names;
        if (!folder_list(ctx, share_path(ctx, text_format(ctx->arena, "templates/%s", folders.items[i])), &names))
            return false;
        FOR_EACH_TEXT (name, names) {
            const char *path = text_format(ctx->arena, "%s/%s", folders.items[i], name);
            bool is_folder = file_exists(share_path(ctx, text_format(ctx->arena, "templates/%s/.", path)));
            if (is_folder && !text_equal(name, "parts") && !text_equal(name, "macros"))
                text_list_add(ctx->arena, &folders, path);
            else if (text_ends_with(path, ".cs"))
                text_list_add(ctx->arena, paths, path);
        }
    }
    return true;
}

bool template_load_all(Context *ctx, const char *folder) {
    TextList paths = {0};
    if (!list_templates(ctx, folder, &paths))
        return false;
    if (text_equal(folder, CONSOLE))
        return parse_console(ctx, paths);
    FOR_EACH_TEXT (path, paths)
        if (!parse_alone(ctx, path))
            return false;
    return true;
}

static CSPARSE *find(const char *path) {
    for (size_t i = 0; i < cache.count; i++)
        if (strcmp(cache.items[i].path, path) == 0)
            return cache.items[i].parse;
    return NULL;
}

static NEOERR *collect(void *buffer, char *text) {
    buffer_add(buffer, text);
    return STATUS_OK;
}

const char *template_render(Context *ctx, const char *path, View *view) {
    bool is_page = text_starts_with(path, "console/");
    CSPARSE *parsed = find(path);
    if (!parsed && !is_page && parse_alone(ctx, path))
        parsed = find(path);
    if (!parsed) {
        fail(ctx, ERROR_INTERNAL, "There is no template %s", path);
        return NULL;
    }
    Buffer output = {.arena = ctx->arena};
    if (is_page)
        buffer_reserve(&output, USUAL_PAGE_SIZE);
    view_stage(view, path);
    NEOERR *error = cs_render(parsed, &output, collect);
    return error == STATUS_OK || fail_with(ctx, path, error) ? buffer_text(&output) : NULL;
}
