#include "manual/manual.h"

#include <string.h>

#include "base/files.h"
#include "base/settings.h"
#include "manual/api_reference.h"
#include "manual/yaml_tree.h"

enum {
    FILE_LIMIT = 2 * 1024 * 1024
};

static const char CONTENTS_FILE[] = "README.md";
static const char OPENAPI_FILE[] = "openapi.yaml";

static bool read_file(Context *ctx, const char *name, Bytes *content) {
    return file_read(ctx, share_path(ctx, text_format(ctx->arena, "docs/%s", name)), FILE_LIMIT, content);
}

static bool read_markdown(Context *ctx, const char *name, Markdown *markdown) {
    Bytes source;
    if (!read_file(ctx, name, &source))
        return false;
    *markdown = markdown_read(ctx->arena, source.data);
    return true;
}

// NULL for a file that is no page. A page's folder says who it is for, and is no part of its address.
static const char *page_name_of(Arena *arena, const char *file) {
    static const char *const FOLDERS[] = {"user/", "operator/", "dev/"};
    if (text_equal(file, OPENAPI_FILE))
        return API_REFERENCE_NAME;
    for (size_t i = 0; i < COUNT_OF(FOLDERS); i++)
        if (text_starts_with(file, FOLDERS[i]))
            file += strlen(FOLDERS[i]);
    if (!text_ends_with(file, ".md") || strpbrk(file, "/:"))
        return NULL;
    return text_slice(arena, file, strlen(file) - strlen(".md"));
}

const char *manual_link_url(Arena *arena, const char *target) {
    static const char *const AS_WRITTEN[] = {"#", MANUAL_URL "/", "https://", "http://"};
    for (size_t i = 0; i < COUNT_OF(AS_WRITTEN); i++)
        if (text_starts_with(target, AS_WRITTEN[i]))
            return target;
    if (text_starts_with(target, "../"))
        target += strlen("../");
    if (text_starts_with(target, "examples/"))
        return text_format(arena, MANUAL_URL "/%s", target);
    const char *anchor = strchrnul(target, '#');
    const char *file = text_slice(arena, target, anchor - target);
    if (text_equal(file, CONTENTS_FILE))
        return text_format(arena, MANUAL_URL "%s", anchor);
    const char *name = page_name_of(arena, file);
    return name ? text_format(arena, MANUAL_URL "/%s%s", name, anchor) : NULL;
}

static void add_page(Arena *arena, Manual *manual, ManualPage page) {
    page.url = text_format(arena, MANUAL_URL "/%s", page.name);
    *LIST_PUSH(arena, &manual->pages) = page;
}

bool manual_open(Context *ctx, Manual *manual) {
    *manual = (Manual){0};
    if (!read_markdown(ctx, CONTENTS_FILE, &manual->contents))
        return false;
    const Piece *pieces = manual->contents.pieces.items;
    const char *chapter = NULL;
    for (size_t i = 0; i < manual->contents.pieces.count; i++) {
        if (pieces[i].closes)
            continue;
        if (text_equal(pieces[i].kind, "heading") && pieces[i].number == 2)
            chapter = pieces[i + 1].text;
        const char *name =
            chapter && text_equal(pieces[i].kind, "link") ? page_name_of(ctx->arena, pieces[i].target) : NULL;
        if (name)
            add_page(
                ctx->arena, manual,
                (ManualPage){.name = name, .file = pieces[i].target, .title = pieces[i + 1].text, .chapter = chapter});
    }
    return true;
}

bool manual_read_openapi(Context *ctx, Bytes *content) {
    return read_file(ctx, OPENAPI_FILE, content);
}

bool manual_add_api_pages(Context *ctx, Manual *manual) {
    Bytes source;
    if (manual->openapi)
        return true;
    if (!manual_read_openapi(ctx, &source) || !(manual->openapi = yaml_tree_read(ctx, OPENAPI_FILE, source)))
        return false;
    TextList tags = api_reference_tags(ctx->arena, manual->openapi);
    FOR_EACH_TEXT (tag, tags)
        add_page(ctx->arena, manual,
                 (ManualPage){.name = api_reference_page_name(ctx->arena, tag),
                              .title = text_format(ctx->arena, "%s API", tag),
                              .chapter = "API reference",
                              .api_tag = tag});
    return true;
}

const ManualPage *manual_find(Context *ctx, Manual *manual, const char *name) {
    if (text_starts_with(name, API_REFERENCE_NAME) && !manual_add_api_pages(ctx, manual))
        return NULL;
    FOR_EACH (page, manual->pages)
        if (text_equal(page->name, name))
            return page;
    fail(ctx, ERROR_NOT_FOUND, "The manual has no such page.");
    return NULL;
}

bool manual_read(Context *ctx, const Manual *manual, const ManualPage *page, Markdown *markdown) {
    if (!page->api_tag && !text_equal(page->name, API_REFERENCE_NAME))
        return read_markdown(ctx, page->file, markdown);
    *markdown = markdown_read(ctx->arena, page->api_tag ? api_reference_page(ctx->arena, manual->openapi, page->api_tag)
                                                        : api_reference_index(ctx->arena, manual->openapi));
    return true;
}

bool manual_read_example(Context *ctx, const char *name, Bytes *content) {
    TextList names;
    if (!folder_list(ctx, share_path(ctx, "docs/examples"), &names))
        return false;
    if (!text_list_has(names, name))
        return fail(ctx, ERROR_NOT_FOUND, "The manual has no such example.");
    return read_file(ctx, text_format(ctx->arena, "examples/%s", name), content);
}
