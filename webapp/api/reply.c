#include "api/reply.h"

#include "http/listing_query.h"

void reply(Request *request, int status, json_t *body) {
    json_keep(request->arena, body);
    if (failed(request->ctx))
        return;
    if (!body) {
        fail(request->ctx, ERROR_INTERNAL, "The answer could not be written as JSON");
        return;
    }
    if (request->dry_run)
        json_object_set_new(body, "dry_run", json_true());
    const char *text = text_format(request->arena, "%s\n", json_print(request->arena, body));
    respond(request, request->dry_run ? 200 : status, "application/json", bytes_of(text));
}

void reply_done(Request *request) {
    if (request->dry_run)
        reply(request, 200, json_object());
    else if (!failed(request->ctx))
        respond(request, 204, NULL, bytes_of(""));
}

void reply_accepted(Request *request, Id operation_id, json_t *body) {
    if (!request->dry_run)
        json_object_set_new(body, "operation", json_integer(operation_id));
    reply(request, 202, body);
}

json_t *json_page(const Request *request, json_t *items, const Listing *listing, int64_t total) {
    int64_t end = listing->offset + listing->limit;
    const char *next = end < total ? listing_url_at(request, end) : NULL;
    return json_pack("{s:o, s:I, s:s?}", "items", items, "total", (json_int_t)total, "next", next);
}

void reply_page(Request *request, json_t *items, const Listing *listing, int64_t total) {
    reply(request, 200, json_page(request, items, listing, total));
}

void reply_list(Request *request, json_t *items) {
    json_keep(request->arena, items);
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    int64_t total = (int64_t)json_array_size(items);
    json_t *page = json_array();
    for (int64_t i = listing.offset; i < total && i < listing.offset + listing.limit; i++)
        json_array_append(page, json_array_get(items, (size_t)i));
    reply_page(request, page, &listing, total);
}

json_t *json_int_or_null(int64_t value) {
    return value ? json_integer(value) : json_null();
}
