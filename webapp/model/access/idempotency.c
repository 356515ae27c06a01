#include "model/access/idempotency.h"

#include "base/secret.h"
#include "db/db.h"

// The insert is also the lock. A second request with the same key waits on the first one's uncommitted row, and then
// either finds its answer or, if the first rolled back, does the work itself.
const char *idempotency_begin(Context *ctx, const char *key, const char *request_digest) {
    const char *user_id = DB_INT(ctx->actor.user_id);
    if (db_change(ctx,
                  "insert into submissions (user_id, key, request_digest, created_at) values ($1, $2, $3, $4)"
                  " on conflict do nothing",
                  PARAMS(user_id, key, request_digest, DB_TIME(ctx->now))))
        return NULL;
    Row row;
    Bytes answer;
    if (!db_find(ctx, "select request_digest, sealed_answer from submissions where user_id = $1 and key = $2",
                 PARAMS(user_id, key), &row))
        return NULL;
    if (text_equal(row_text(row, "request_digest"), request_digest))
        return secret_open(ctx, row_text(row, "sealed_answer"), &answer) ? answer.data : NULL;
    fail_field(ctx, "Idempotency-Key", "This Idempotency-Key was already used for a different request");
    return NULL;
}

bool idempotency_store(Context *ctx, const char *key, const char *answer) {
    // Sealed, since an answer may hold a new token or link.
    const char *sealed = secret_seal(ctx, bytes_of(answer));
    return sealed && db_run(ctx, "update submissions set sealed_answer = $3 where user_id = $1 and key = $2",
                            PARAMS(DB_INT(ctx->actor.user_id), key, sealed));
}
