// A repeated submit gets the first one's answer, and changes nothing more.
#pragma once

#include "http/request.h"

// What identifies this submit: the Idempotency-Key header, or a form's `submit_token`. NULL where it has none.
const char *idempotency_key(Request *request);

// True where the request is answered or failed already. Call both inside the request's transaction.
bool idempotency_replay(Request *request, const char *key);
void idempotency_remember(Request *request, const char *key);
