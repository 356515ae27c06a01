#include "model/alerts/alert_outbox.h"

enum {
    FIRST_PAUSE_MS = 5 * SECOND_MS,
    LONGEST_PAUSE_MS = 5 * MINUTE_MS,
    REFUSALS_LIMIT = 5,
    LOG_LIMIT = 200, // for one channel
};

#define DELIVERY_COLUMNS "d.*, c.name as channel, d.message ->> 'title' as title"
#define OF_PROJECT " from alert_deliveries d join alert_channels c on c.id = d.channel_id where c.project_id = $1"

static DeliveryList deliveries_from(Arena *arena, Rows rows) {
    DeliveryList deliveries = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(arena, &deliveries) = (Delivery){
            .id = row_int(row, "id"),
            .public_id = row_text(row, "public_id"),
            .channel_id = row_int(row, "channel_id"),
            .channel = row_text(row, "channel"),
            .title = row_text(row, "title"),
            .message = row_text(row, "message"),
            .state = row_text(row, "state"),
            .attempts = (int)row_int(row, "attempts"),
            .result = row_text(row, "result"),
            .refused = row_texts(row, "refused"),
            .created_at = row_time(row, "created_at"),
            .due_at = row_is_null(row, "finished_at") ? row_time(row, "due_at") : 0,
            .finished_at = row_time(row, "finished_at"),
        };
    }
    return deliveries;
}

bool alert_outbox_add(Context *ctx, Id channel_id, const json_t *message, bool is_test) {
    db_run(
        ctx,
        "insert into alert_deliveries (channel_id, is_test, message, created_at, due_at) values ($1, $2, $3, $4, $4)",
        PARAMS(DB_INT(channel_id), DB_BOOL(is_test), json_print(ctx->arena, message), DB_TIME(ctx->now)));
    db_run(ctx,
           "update alert_deliveries set state = 'failed', finished_at = $3, result = 'Dropped: too many were waiting'"
           " where state = 'queued' and id in (select id from alert_deliveries"
           "  where channel_id = $1 and state = 'queued' order by id desc offset $2)",
           PARAMS(DB_INT(channel_id), DB_INT(OUTBOX_LIMIT), DB_TIME(ctx->now)));
    return db_run(ctx,
                  "delete from alert_deliveries where id in (select id from alert_deliveries"
                  " where channel_id = $1 and state <> 'queued' order by id desc offset $2)",
                  PARAMS(DB_INT(channel_id), DB_INT(LOG_LIMIT)));
}

// Only the oldest message of each queue can be claimed, which keeps a channel's messages in order. Moving `due_at`
// ahead is the lease: if the sender dies, the message falls due again by itself.
DeliveryList alert_outbox_claim(Context *ctx, size_t limit) {
    // If two runners pick one message, the second waits for its row and then finds that it is no longer due.
    return deliveries_from(
        ctx->arena, db_query(ctx,
                             "with heads as (select distinct on (channel_id, is_test) id, due_at from alert_deliveries"
                             "  where state = 'queued' order by channel_id, is_test, id)"
                             " update alert_deliveries d set attempts = attempts + 1, due_at = $2 from alert_channels c"
                             " where c.id = d.channel_id and d.state = 'queued' and d.due_at <= $1"
                             "  and d.id in (select id from heads where due_at <= $1 order by due_at limit $3)"
                             " returning " DELIVERY_COLUMNS,
                             PARAMS(DB_TIME(ctx->now), DB_TIME(ctx->now + DELIVERY_LEASE_MS), DB_INT((int64_t)limit))));
}

static int64_t pause_after(int attempts) {
    int64_t pause = FIRST_PAUSE_MS;
    while (--attempts > 0 && pause < LONGEST_PAUSE_MS)
        pause *= 2;
    return pause < LONGEST_PAUSE_MS ? pause : LONGEST_PAUSE_MS;
}

Time delivery_next_attempt(const Context *ctx, const Delivery *delivery, Attempt attempt) {
    bool is_last = attempt.outcome == ATTEMPT_DELIVERED || ctx->now - delivery->created_at >= DAY_MS ||
                   (attempt.outcome == ATTEMPT_REFUSED && delivery->attempts >= REFUSALS_LIMIT);
    return is_last ? 0 : ctx->now + pause_after(delivery->attempts);
}

// A failure counts only while its attempt is the newest, so a sender whose lease ran out cannot undo a later claim. A
// delivery always counts, since the receiver has the message.
bool alert_outbox_record(Context *ctx, const Delivery *delivery, Attempt attempt) {
    bool delivered = attempt.outcome == ATTEMPT_DELIVERED;
    Time next = delivery_next_attempt(ctx, delivery, attempt);
    return db_run(ctx,
                  "update alert_deliveries set result = $3, due_at = $7, refused = $8,"
                  " state = case when $4 then 'delivered' when $5 or is_test then 'failed' else 'queued' end,"
                  " finished_at = case when $5 or is_test then $6::timestamptz end"
                  " where id = $1 and ($4 or attempts = $2 and state = 'queued')",
                  PARAMS(DB_INT(delivery->id), DB_INT(delivery->attempts), attempt.result, DB_BOOL(delivered),
                         DB_BOOL(!next), DB_TIME(ctx->now), DB_TIME(next ? next : ctx->now),
                         db_array(ctx->arena, attempt.refused)));
}

DeliveryList alert_outbox_list(Context *ctx, Id project_id, const Listing *listing, int64_t *total) {
    Rows rows = listing_query_counted(ctx, listing, "select count(*)" OF_PROJECT,
                                      "select " DELIVERY_COLUMNS OF_PROJECT " order by d.id desc",
                                      PARAMS(DB_INT(project_id)), total);
    return deliveries_from(ctx->arena, rows);
}
