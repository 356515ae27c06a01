// Answers in JSON, with the status and the shape that the call's row gives. Each does nothing once the context has
// failed, and takes over the reference to any JSON. On a dry run the status is 200, and the body gains `dry_run` and,
// where the call has one, `preview`.
#pragma once

#include "base/json.h"
#include "http/route.h"
#include "model/kit/listing.h"

enum {
    API_PAGE_SIZE = 100
};

// New references. `item` may be NULL for a shape whose fields are all computed.
json_t *json_of(Request *request, const Shape *shape, const void *item);
json_t *json_of_items(Request *request, const Shape *shape, const void *items, size_t count);
#define JSON_OF_LIST(request, shape, list) json_of_items(request, shape, (list).items, (list).count)

// Sets computed fields from `json_pack`'s arguments.
#define JSON_SET(object, ...) json_object_update_new(object, json_pack(__VA_ARGS__))

// The call's own shape, for an item whose size is held against it. NULL gives nothing.
#define ANSWER_OF(request, item) answer_of(request, item, sizeof *(item))
json_t *answer_of(Request *request, const void *item, size_t size);

#define REPLY(request, item) reply(request, ANSWER_OF(request, item))
void reply(Request *request, json_t *body);

// 204, if `is_done`.
void reply_done(Request *request, bool is_done);

// With `operation`, which a dry run lacks. `body` may be NULL.
void reply_queued(Request *request, Id operation_id, json_t *body);

// One page of a longer list. `beside` (may be NULL) has the answer's other fields.
#define REPLY_PAGE(request, list, listing, total, beside)                                                              \
    reply_page(request, (list).items, (list).count, sizeof *(list).items, listing, total, beside)
void reply_page(Request *request, const void *items, size_t count, size_t size, const Listing *listing, int64_t total,
                json_t *beside);

// A list that is short enough to be read whole. It is cut to the query's `limit` and `offset` here.
#define REPLY_LIST(request, list) reply_list(request, (list).items, (list).count, sizeof *(list).items)
void reply_list(Request *request, const void *items, size_t count, size_t size);
