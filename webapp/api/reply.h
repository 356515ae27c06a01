// Answers in JSON. Each takes over the reference to its body, and does nothing more once the context has failed.
#pragma once

#include "http/request.h"
#include "model/kit/listing.h"

enum {
    API_PAGE_SIZE = 100
};

// On a dry run the status is 200 and the body gains `"dry_run": true`.
void reply(Request *request, int status, json_t *body);

// 204.
void reply_done(Request *request);

// 202, with `operation` added to the body. A dry run has none.
void reply_accepted(Request *request, Id operation_id, json_t *body);

// One page of a longer list, with `total` and `next`.
void reply_page(Request *request, json_t *items, const Listing *listing, int64_t total);

// The same as a body, for a list that has more to say.
json_t *json_page(const Request *request, json_t *items, const Listing *listing, int64_t total);

// A list that is short enough to be read whole; it is cut to the query's `limit` and `offset` here.
void reply_list(Request *request, json_t *items);

// A number that is unknown where it is 0.
json_t *json_int_or_null(int64_t value);
