#include "web/kit/listing_query.h"

#include "base/unicode.h"
#include "http/url.h"

static void read_number(Request *request, const char *name, int least, int most, int64_t *value) {
    const char *text = form_text(request->arena, &request->query, name);
    if (*text && !text_to_int(text, least, most, value))
        fail_field(request->ctx, name, "%s must be a whole number from %d to %d", name, least, most);
}

bool listing_from_query(Request *request, int64_t usual_limit, Listing *listing) {
    const char *order = form_text(request->arena, &request->query, "order");
    *listing = (Listing){
        .search = text_or(form_text(request->arena, &request->query, "q"), NULL),
        .sort = text_or(form_text(request->arena, &request->query, "sort"), NULL),
        .descending = text_equal(order, "desc"),
        .limit = usual_limit,
    };
    if (unicode_length(listing->search) > LISTING_SEARCH_LIMIT)
        fail_field(request->ctx, "q", "A search may have at most %d characters", LISTING_SEARCH_LIMIT);
    if (*order && !listing->descending && !text_equal(order, "asc"))
        fail_field(request->ctx, "order", "order must be asc or desc");
    read_number(request, "limit", 1, LISTING_SIZE_LIMIT, &listing->limit);
    read_number(request, "offset", 0, INT32_MAX, &listing->offset);
    return !failed(request->ctx);
}

const char *listing_url_at(const Request *request, int64_t offset) {
    return url_with(request->arena, request->path, &request->query, "offset", DB_ID(offset));
}
