// The manual: the files of `docs/` in the share folder. Its table of contents, `README.md`, says which pages there are:
// each heading is a chapter, and each link below it a page. The files are read afresh for every request.
#pragma once

#include "base/json.h"
#include "manual/markdown.h"

typedef struct {
    const char *name; // the last part of its URL
    const char *file; // below docs/
    const char *url;
    const char *title;
    const char *chapter;
    const char *api_tag; // for a part of the API reference; those are not in the table of contents
} ManualPage;

typedef struct {
    Markdown contents;
    LIST_OF(ManualPage) pages;
    json_t *openapi; // NULL until `manual_add_api_pages`
} Manual;

#define MANUAL_URL "/docs"
#define API_REFERENCE_NAME "api-reference"

bool manual_open(Context *ctx, Manual *manual);

// Reads the OpenAPI file, unless that is done.
bool manual_add_api_pages(Context *ctx, Manual *manual);

// Fails with ERROR_NOT_FOUND.
const ManualPage *manual_find(Context *ctx, Manual *manual, const char *name);

// A page of the API reference needs `manual_add_api_pages`, which `manual_find` calls for it.
bool manual_read(Context *ctx, const Manual *manual, const ManualPage *page, Markdown *markdown);

// Where a link in a page leads in the console. NULL for one that leads nowhere there, such as a source file.
const char *manual_link_url(Arena *arena, const char *target);

bool manual_read_openapi(Context *ctx, Bytes *content);

// A file of `docs/examples`. Fails with ERROR_NOT_FOUND.
bool manual_read_example(Context *ctx, const char *name, Bytes *content);
