// The audit log. Every change is recorded in the transaction that makes it, under the context's actor.
#pragma once

#include "base/context.h"
#include "model/kit/listing.h"

// `action` is "thing.verb", such as "cluster.create". `project_id` is 0 for the installation as a whole. `detail`
// may be NULL, and never holds a secret. The entry gets the outcome of the operations and changing tasks that the same
// transaction asks for, before or after this call: see sql/071_audit_outcomes.sql.
bool audit_record(Context *ctx, Id project_id, const char *action, const char *subject, const char *detail);

// The same for what has already succeeded, whatever comes of the transaction's other work.
bool audit_record_done(Context *ctx, Id project_id, const char *action, const char *subject, const char *detail);

// For a change that an operation which was queued earlier will carry out. Returns that operation.
Id audit_await_operation(Context *ctx, Id operation_id);

#define AUDIT_OUTCOMES "pending|succeeded|failed|cancelled|unknown"

typedef struct {
    Id id;
    Time at;
    const char *project; // NULL for the installation as a whole
    const char *actor;
    const char *action;
    const char *subject;
    const char *detail;
    const char *address;
    const char *request_id;
    const char *outcome; // one of AUDIT_OUTCOMES; NULL where the entry itself is all that happened
    const char *outcome_reason;
} AuditEntry;

typedef LIST_OF(AuditEntry) AuditEntryList;

// Each text may be empty, and is also the name of its field.
typedef struct {
    Id project_id; // 0 for everything
    const char *actor;
    const char *action; // "cluster.create", or "cluster" for all of its kind
    const char *from;   // an RFC 3339 time, or a day in UTC
    const char *until;  // likewise; a day is included whole
    const char *outcome;
} AuditFilter;

// Newest first. Searches project, actor, action, subject, detail, address, request id and the outcome's reason.
AuditEntryList audit_log_list(Context *ctx, const AuditFilter *filter, const Listing *listing, int64_t *total);

// What there is to filter by: the actors, and the actions' first parts.
TextList audit_log_actors(Context *ctx, Id project_id);
TextList audit_log_kinds(Context *ctx, Id project_id);
