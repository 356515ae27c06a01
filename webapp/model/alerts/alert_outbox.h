// Messages on their way to channels, and the log of those that are through. Each channel gets its messages one at a
// time and in order. Tests have a queue of their own, and one attempt.
#pragma once

#include "base/json.h"
#include "model/kit/listing.h"

enum {
    DELIVERY_TIME_LIMIT_MS = 15 * SECOND_MS, // for one attempt
    DELIVERY_LEASE_MS = 2 * DELIVERY_TIME_LIMIT_MS,
    OUTBOX_LIMIT = 500, // queued for one channel; past it the oldest are dropped
};

typedef enum {
    ATTEMPT_DELIVERED,
    ATTEMPT_FAILED,  // tried again for a day
    ATTEMPT_REFUSED, // waiting will hardly help, so it is tried only five times and holds up the queue no longer
} AttemptOutcome;

typedef struct {
    AttemptOutcome outcome;
    const char *result; // for the log; it holds nothing of the URL, nor of the receiver's answer
    TextList refused;   // recipients of a mail that was delivered to the others
} Attempt;

typedef struct {
    Id id;
    const char *public_id; // the same in every attempt
    Id channel_id;
    const char *channel;
    const char *title;
    const char *message; // JSON
    const char *state;   // "queued", "delivered" or "failed"
    int attempts;
    const char *result;
    TextList refused;
    Time created_at;
    Time due_at; // 0 unless it is queued
    Time finished_at;
} Delivery;

typedef LIST_OF(Delivery) DeliveryList;

bool alert_outbox_add(Context *ctx, Id channel_id, const json_t *message, bool is_test);

// Takes up to `limit` that are due. One whose attempt is not recorded in time becomes due again.
DeliveryList alert_outbox_claim(Context *ctx, size_t limit);
bool alert_outbox_record(Context *ctx, const Delivery *delivery, Attempt attempt);

// When to try again after this attempt; 0 for never.
Time delivery_next_attempt(const Context *ctx, const Delivery *delivery, Attempt attempt);

// The newest first.
DeliveryList alert_outbox_list(Context *ctx, Id project_id, const Listing *listing, int64_t *total);
