// A listing as URLs spell it: `q`, `sort`, `order` (asc or desc), `limit` and `offset`.
#pragma once

#include "http/request.h"
#include "model/kit/listing.h"

// A bad value fails the field of its name.
bool listing_from_query(Request *request, int64_t usual_limit, Listing *listing);

// This request's URL at another offset.
const char *listing_url_at(const Request *request, int64_t offset);
