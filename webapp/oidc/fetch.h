// Requests to the identity provider, which a web worker makes while the browser waits.
#pragma once

#include "base/json.h"

typedef struct {
    const char *what; // for messages: "its keys"
    const char *url;
    const char *authorization; // the header's value; may be NULL
    const char *form;          // makes it a POST; may be NULL
} Fetch;

// A JSON object of up to 512 KiB, within 5 seconds. Redirects are not followed. Failures are ERROR_EXTERNAL, and quote
// nothing of the answer but its status and OAuth error code, so no secret can come back through them.
//
// After a timeout this process fails at once for half a minute: a silent provider must not hold every web worker.
const json_t *fetch_json(Context *ctx, const Fetch *fetch);

// Encoded for a query or a form.
const char *fetch_escape(Arena *arena, const char *text);

// An OAuth error code such as "invalid_client" as it is; any other text gives NULL.
const char *fetch_error_code(const char *text);
