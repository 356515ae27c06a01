#include "manual/manual.h"
#include "manual/search.h"
#include "web/installation/routes.h"
#include "web/kit/kit.h"

enum {
    SHOWN_HITS = 30
};

static void add_link(View *view, const ManualPage *page) {
    view_set(view, "label", page->title);
    view_set(view, "url", page->url);
}

// The parts of the API reference are listed only while one of its pages is open.
static View *manual_view(Request *request, const Manual *manual, const ManualPage *current) {
    View *view = frame_view(request, NAV_NONE);
    view_set_int(view, "query_limit", MANUAL_QUERY_LIMIT);
    View *chapter = NULL;
    for (size_t i = 0; i < manual->pages.count; i++) {
        const ManualPage *page = &manual->pages.items[i];
        if (page->api_tag && !current)
            break;
        if (!chapter || !text_equal(page->chapter, page[-1].chapter)) {
            chapter = view_append(view, "chapters");
            view_set(chapter, "title", page->chapter);
        }
        View *entry = view_append(chapter, "pages");
        add_link(entry, page);
        if (page != current)
            continue;
        view_set_flag(entry, "current", true);
        view_set_flag(chapter, "open", true);
        if (i > 0)
            add_link(view_child(view, "previous"), page - 1);
        if (i + 1 < manual->pages.count)
            add_link(view_child(view, "next"), page + 1);
    }
    return view;
}

static void add_article(Arena *arena, View *view, const Markdown *markdown) {
    for (size_t i = 0; i < markdown->pieces.count; i++) {
        const Piece *piece = &markdown->pieces.items[i];
        bool is_link = text_equal(piece->kind, "link");
        const char *target = is_link ? manual_link_url(arena, piece->target) : piece->target;
        if (is_link && !target)
            continue;
        View *item = view_append(view, "pieces");
        view_set(item, piece->closes ? "closes" : "opens", piece->kind);
        view_set(item, "text", piece->text);
        view_set(item, "target", target);
        if (text_equal(piece->kind, "code_block"))
            view_format(item, "target", "code.%zu", i);
        if (piece->number)
            view_set_int(item, "number", piece->number);
    }
}

static void show_results(Request *request, Manual *manual, const char *query) {
    ManualHitList hits;
    if (!manual_search(request->ctx, manual, query, &hits))
        return;
    View *view = manual_view(request, manual, NULL);
    view_set(view, "query", query);
    view_set(view, "count", text_count(request->arena, hits.count, "section"));
    if (hits.count > SHOWN_HITS)
        view_set_int(view, "shown", SHOWN_HITS);
    for (size_t i = 0; i < hits.count && i < SHOWN_HITS; i++) {
        const ManualHit *hit = &hits.items[i];
        View *item = view_append(view, "hits");
        view_set(item, "page", hit->page->title);
        view_set(item, "heading", hit->heading);
        view_set(item, "url", hit->url);
        for (size_t p = 0; p < hit->excerpt.count; p++)
            view_set(view_append(item, "excerpt"), hit->excerpt.items[p].matches ? "match" : "text",
                     hit->excerpt.items[p].text);
    }
    frame_send(request, "console/installation/manual/results.cs", view);
}

void page_show_contents(Request *request) {
    Manual manual;
    if (!manual_open(request->ctx, &manual))
        return;
    const char *query = form_text(request->arena, &request->query, "q");
    if (*query) {
        show_results(request, &manual, query);
        return;
    }
    View *view = manual_view(request, &manual, NULL);
    view_set(view, "title", "Documentation");
    add_article(request->arena, view, &manual.contents);
    frame_send(request, "console/installation/manual/page.cs", view);
}

void page_show_manual_page(Request *request) {
    Manual manual;
    Markdown markdown;
    if (!manual_open(request->ctx, &manual))
        return;
    const ManualPage *page = manual_find(request->ctx, &manual, request_parameter(request, "page"));
    if (!page || !manual_read(request->ctx, &manual, page, &markdown))
        return;
    View *view = manual_view(request, &manual, page);
    view_set(view, "title", page->title);
    add_article(request->arena, view, &markdown);
    FOR_EACH (section, markdown.sections) {
        if (section->level != 2)
            continue;
        View *item = view_append(view, "outline");
        view_set(item, "label", section->title);
        view_set(item, "anchor", section->anchor);
    }
    frame_send(request, "console/installation/manual/page.cs", view);
}

void page_send_openapi(Request *request) {
    Bytes content;
    if (manual_read_openapi(request->ctx, &content))
        respond(request, 200, "text/plain; charset=utf-8", content);
}

void page_send_example(Request *request) {
    Bytes content;
    if (manual_read_example(request->ctx, request_parameter(request, "file"), &content))
        respond(request, 200, "text/plain; charset=utf-8", content);
}
