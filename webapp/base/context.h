// What one request, operation or command works with, and the one way to fail.
//
// A function that can fail returns false or NULL after calling `fail`, with a message that a user can act on. The
// first failure stands; faults in fields add up, so a form can show them all.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/clock.h"
#include "base/text.h"

typedef int64_t Id;

typedef enum {
    ERROR_NONE,
    ERROR_MALFORMED,   // the request cannot be read at all
    ERROR_SIGNED_OUT,  // no credentials, or bad ones
    ERROR_FORBIDDEN,   // the role lacks this
    ERROR_NOT_FOUND,   // also what belongs to another project
    ERROR_CONFLICT,    // the present state forbids it
    ERROR_TOO_LARGE,   // past a stated size limit
    ERROR_INVALID,     // see `fields`
    ERROR_TOO_OFTEN,   // past a stated rate limit
    ERROR_EXTERNAL,    // a node, program or file did not do its part
    ERROR_INTERNAL,    // a bug; from here on the context's queries are skipped
    ERROR_UNAVAILABLE, // the database is gone or this claim is stale; queries are skipped as well
} ErrorKind;

typedef struct {
    const char *field; // as the API spells it: "name", "volumes[0].mount_path"
    const char *message;
    bool is_rough; // a later fault in the same field replaces it
} FieldError;

typedef struct {
    ErrorKind kind;
    const char *message;
    LIST_OF(FieldError) fields;
} Error;

// Who asks, for the audit log. A zeroed actor is Drover itself.
typedef struct {
    Id user_id;
    const char *name;
    const char *address;
    const char *request_id;
} Actor;

// What binds a confirmation to its preview. See model/kit/preview.h.
typedef struct {
    bool binds;          // a change goes ahead only if its preview is among the confirmed ones
    const char *request; // what else the previews stand for; may be NULL
    TextList confirmed;
    TextList shown;
    bool is_outdated;
} Previews;

typedef struct {
    Arena *arena;
    const struct Settings *settings;
    struct Db *db; // NULL in a process that has no database
    Actor actor;
    Time now; // when the work began; rules read this and not the clock, so that tests can set it
    Previews previews;
    Error error;
} Context;

// A context in an arena of its own; `context_free` frees both.
Context *context_new(const struct Settings *settings, struct Db *db);
void context_free(Context *ctx);

// These three always return false.
bool fail(Context *ctx, ErrorKind kind, const char *format, ...) __attribute__((format(printf, 3, 4)));
bool fail_field(Context *ctx, const char *field, const char *format, ...) __attribute__((format(printf, 3, 4)));
// ERROR_EXTERNAL, with errno's text after the message.
bool fail_errno(Context *ctx, const char *format, ...) __attribute__((format(printf, 2, 3)));

// In general words, which give way to those of a rule that goes on to refuse the same field.
void fail_field_roughly(Context *ctx, const char *field, const char *message);

// For an action that has no form in which to show a faulty field: the first becomes an ERROR_CONFLICT. Returns false.
bool fail_fields_as_conflict(Context *ctx);

bool failed(const Context *ctx);

// True after ERROR_INTERNAL or ERROR_UNAVAILABLE, which replace any lesser failure: what was read cannot be trusted.
bool failed_fatally(const Context *ctx);

// The fault in one field, or NULL.
const char *error_in_field(const Error *error, const char *field);

// Hands over the failure and leaves the context fit for more work.
Error error_take(Context *ctx);
