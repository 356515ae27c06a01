#include "base/template.h"

#include <ClearSilver.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "base/files.h"
#include "base/log.h"
#include "base/settings.h"

typedef struct {
    HDF *list;
    size_t count;
} ListLength;

struct View {
    Arena *arena;
    HDF *hdf;
    LIST_OF(ListLength) lists; // ClearSilver counts children by walking them
};

typedef struct {
    const char *path;
    CSPARSE *parse;
} Template;

// Parsed templates last as long as the process.
static Arena *cache_arena;
static LIST_OF(Template) cache;

// The macros of every page. They are larger than any page, so all share one copy.
static const char KIT_PATH[] = "console/parts/kit.cs";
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

// Building a tree fails only when memory runs out or a name is malformed, which is a bug.
static void must(Arena *arena, NEOERR *error) {
    if (error == STATUS_OK)
        return;
    log_error("template data: %s", describe(arena, error));
    abort();
}

static void destroy_hdf(void *hdf) {
    hdf_destroy((HDF **)&hdf);
}

static View *wrap(Arena *arena, HDF *hdf) {
    View *view = ARENA_NEW(arena, View);
    *view = (View){.arena = arena, .hdf = hdf};
    return view;
}

View *view_new(Arena *arena) {
    HDF *hdf;
    must(arena, hdf_init(&hdf));
    arena_defer(arena, destroy_hdf, hdf);
    return wrap(arena, hdf);
}

void view_set(View *view, const char *name, const char *text) {
    if (!text_is_empty(text))
        must(view->arena, hdf_set_value(view->hdf, name, text));
}

void view_format(View *view, const char *name, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    view_set(view, name, text_vformat(view->arena, format, arguments));
    va_end(arguments);
}

void view_set_int(View *view, const char *name, int64_t value) {
    view_format(view, name, "%" PRId64, value);
}

void view_set_flag(View *view, const char *name, bool value) {
    view_set(view, name, value ? "1" : NULL);
}

void view_set_time(View *view, const char *name, Time time) {
    char iso[CLOCK_ISO_SIZE];
    if (!clock_iso_into(iso, time))
        return;
    View *child = view_child(view, name);
    view_set(child, "iso", iso);
    view_format(child, "utc", "%.10s %.8s UTC", iso, iso + 11);
}

View *view_child(View *view, const char *name) {
    HDF *child;
    // `?name` asks for a value, so a branch gets one.
    if (!hdf_get_value(view->hdf, name, NULL))
        view_set_flag(view, name, true);
    must(view->arena, hdf_get_node(view->hdf, name, &child));
    return wrap(view->arena, child);
}

static size_t next_index(View *view, HDF *list) {
    for (size_t i = 0; i < view->lists.count; i++)
        if (view->lists.items[i].list == list)
            return view->lists.items[i].count++;
    size_t count = 0;
    for (HDF *item = hdf_obj_child(list); item; item = hdf_obj_next(item))
        count++;
    *LIST_PUSH(view->arena, &view->lists) = (ListLength){list, count + 1};
    return count;
}

View *view_append(View *view, const char *name) {
    View *list = view_child(view, name);
    return view_child(list, text_format(view->arena, "%zu", next_index(view, list->hdf)));
}

void view_set_texts(View *view, const char *name, TextList texts) {
    for (size_t i = 0; i < texts.count; i++)
        must(view->arena, hdf_set_value(view_append(view, name)->hdf, NULL, text_or(texts.items[i], "")));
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
    must(ctx->arena,
         hdf_set_value(config, "Config.VarEscapeMode", is_for_console(path) ? "html" : "none"));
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
    HDF *config = parsed->hdf;
    parsed->hdf = view->hdf;
    NEOERR *error = cs_render(parsed, &output, collect);
    parsed->hdf = config;
    if (error == STATUS_OK)
        return buffer_text(&output);
    fail(ctx, ERROR_INTERNAL, "Template %s: %s", path, describe(ctx->arena, error));
    return NULL;
}
