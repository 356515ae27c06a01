// A confirmation is for what its preview showed.
//
// Whatever works out a preview states its facts here, and they get an id. The id travels in the page's form, or in the
// answer to a dry run. The change then works out the preview again under its locks, and goes on only if the id is the
// same.
#pragma once

#include "base/context.h"
#include "base/json.h"

// `facts` are all that a person may have based their decision on: jobs, nodes, sizes and prices, but no ages.
void preview_show(Context *ctx, const char *facts);

// For the preview that was shown last. Where the request is bound to another, this fails with ERROR_CONFLICT.
bool preview_confirm(Context *ctx);

// True after that failure. The caller should show the new preview.
bool preview_is_outdated(const Context *ctx);

// The id of the preview that was shown last, or NULL.
const char *preview_id(const Context *ctx);

// Adds a sentence to one of a preview's lists.
void preview_add(Context *ctx, TextList *list, const char *format, ...) __attribute__((format(printf, 3, 4)));

// Previews come from a snapshot, which lacks a job that has only just started. So where the request is bound to one,
// this notes the jobs that it showed in an operation's parameters, and the runner ends no other.
void preview_note_jobs(const Context *ctx, json_t *parameters, TextList numbers);

// Whether a call has sent a preview back. A form always does.
bool preview_is_sent_by_call(const Context *ctx);
