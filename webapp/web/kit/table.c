#include "web/kit/table.h"

#include <inttypes.h>

#include "http/url.h"
#include "web/kit/field.h"

static const int64_t PAGE_SIZES[] = {10, 25, 50, 100};

// The request's query without the offset, since any other change starts at the first page, and without `dropped`.
static Form query_without(const Request *request, const char *dropped) {
    Form kept = {0};
    FOR_EACH (field, request->query)
        if (!text_equal(field->name, "offset") && !text_equal(field->name, dropped))
            *LIST_PUSH(request->arena, &kept) = *field;
    return kept;
}

const char *table_first_page_with(const Request *request, const char *name, const char *value) {
    Form query = query_without(request, name);
    return url_with(request->arena, request->path, &query, name, value);
}

static void add_sorting(Request *request, View *header, const Column *column, const Listing *listing) {
    bool sorted = text_equal(listing->sort, column->sort);
    Form query = query_without(request, "sort");
    *LIST_PUSH(request->arena, &query) = (FormField){.name = "sort", .value = bytes_of(column->sort)};
    const char *order = sorted && !listing->descending ? "desc" : "asc";
    view_set(header, "url", url_with(request->arena, request->path, &query, "order", order));
    if (sorted)
        view_set(header, "order", listing->descending ? "descending" : "ascending");
}

void table_add_columns(Request *request, View *view, const Column *columns, size_t count, const Listing *listing) {
    View *table = view_child(view, "table");
    for (size_t i = 0; i < count; i++) {
        View *header = view_append(table, "columns");
        view_set(header, "label", columns[i].label);
        view_set(header, "style", columns[i].style);
        if (listing && columns[i].sort)
            add_sorting(request, header, &columns[i], listing);
    }
}

void table_add_search(Request *request, View *view, const Listing *listing, int64_t total) {
    View *search = view_child(view_child(view, "table"), "search");
    field_fill(search, "q", listing->search, NULL);
    view_set(search, "url", request->path);
    view_set_int(search, "limit", LISTING_SEARCH_LIMIT);
    Form others = query_without(request, "q");
    FOR_EACH (other, others)
        field_fill(view_append(search, "kept"), other->name, other->value.data, NULL);
    if (text_is_empty(listing->search))
        return;
    view_set(search, "clear_url", table_first_page_with(request, "q", NULL));
    view_format(search, "matches", "%" PRId64 " %s", total, total == 1 ? "match" : "matches");
}

static void add_page_sizes(Request *request, View *pager, int64_t limit) {
    view_set_int(pager, "size", limit);
    for (size_t i = 0; i < COUNT_OF(PAGE_SIZES); i++) {
        const char *size = text_format(request->arena, "%" PRId64, PAGE_SIZES[i]);
        View *item = view_append(pager, "sizes");
        view_set(item, "label", size);
        view_set(item, "url", table_first_page_with(request, "limit", size));
        view_set_flag(item, "current", PAGE_SIZES[i] == limit);
    }
}

void table_add_pager(Request *request, View *view, const Listing *listing, int64_t total) {
    if (total == 0)
        return;
    View *pager = view_child(view_child(view, "table"), "pager");
    int64_t offset = listing->offset;
    int64_t limit = listing->limit;
    int64_t end = limit > 0 && offset + limit < total ? offset + limit : total;
    view_format(pager, "range", "%" PRId64 "–%" PRId64 " of %" PRId64, offset + 1, end, total);
    if (offset > 0)
        view_set(pager, "previous_url", listing_url_at(request, offset > limit ? offset - limit : 0));
    if (end < total)
        view_set(pager, "next_url", listing_url_at(request, end));
    add_page_sizes(request, pager, limit);
}

bool table_redirect_past_end(Request *request, const Listing *listing, int64_t total) {
    if (failed(request->ctx) || listing->offset == 0 || listing->offset < total)
        return false;
    int64_t last = total > 0 && listing->limit > 0 ? (total - 1) / listing->limit * listing->limit : 0;
    respond_redirect(request, listing_url_at(request, last), NULL);
    return true;
}

void table_add_filter(const Request *request, View *view, const char *name, const char *value, const char *label) {
    bool is_chosen = text_equal(form_text(request->arena, &request->query, name), value);
    View *chip = view_append(view, "filters");
    view_set(chip, "label", label);
    view_set(chip, "url", table_first_page_with(request, name, is_chosen ? NULL : value));
    view_set_flag(chip, "chosen", is_chosen);
}
