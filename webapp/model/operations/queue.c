#include "model/operations/queue.h"

#include "base/settings.h"
#include "db/db.h"
#include "model/installation/local_host.h"
#include "model/kit/sealed.h"
#include "model/operations/step_log.h"

#define IS_CANCELLED "cancel_requested and (not shielded or shield_ends_at <= now()) is true as cancel_requested"

// Changes the claimed operation unless its row is locked: waiting for one child's transaction would stall the renewal
// of all the runner's other leases. Gives a row where the claim held, and says whether it changed.
#define CHANGE_UNLESS_LOCKED(assignments)                                                                              \
    "with changed as (update operations set " assignments " where id = ("                                              \
    "  select id from operations where id = $1 and fence = $2 for no key update skip locked) returning id)"            \
    "select exists (table changed) as changed, " IS_CANCELLED " from operations where id = $1 and fence = $2"

// Work that brings back the controller or the login node goes first, since most other work would fail without them.
#define PLACE_OF(operation)                                                                                            \
    "(" operation ".kind not in ('replace-controller', 'replace-login', 'reboot-head'), " operation ".id)"

// A controller that has a new machine and not yet its state would be started empty by other work, and end every job.
// That goes for the undoing of work that has begun, too.
#define AWAITS_CONTROLLER(operation)                                                                                   \
    "(" operation ".kind not in ('replace-controller', 'recover', 'terminate', 'delete') and exists ("                 \
    " select from head_swaps s join nodes n on n.id = s.node_id"                                                       \
    " where s.finished_at is null and n.is_controller and n.cluster_id = o.cluster_id))"

// A running operation is taken over when it was handed back, its lease has run out or its runner's connection is gone.
// `resume_after` slows down one that keeps crashing. Any other operation needs its cluster's turn: none may be running
// there, and queued ones go in order. A waiting one holds up nobody.
// clang-format off
static const char CLAIM_NEXT[] =
    "with next as ("
    "  select id from operations o"
    "  where state in ('queued', 'running', 'waiting') and case"
    "    when state = 'running' then fence is null or resume_after <= now()"
    "      and (lease_until <= now() or claimant not in (select pid from pg_stat_activity))"
    "    else (state = 'queued' or wake_at <= now() or cancel_requested) and not exists ("
    "      select from operations other where other.cluster_id = o.cluster_id"
    "        and (other.state = 'running' or other.state = 'queued' and o.state = 'queued'"
    "          and " PLACE_OF("other") " < " PLACE_OF("o") " and not " AWAITS_CONTROLLER("other") "))"
    "      and (cancel_requested and started_at is null or not " AWAITS_CONTROLLER("o") ")"
    "    end and ($2 or not is_local_cluster(cluster_id))"
    "  order by id limit 1 for update skip locked)"
    "update operations set state = 'running', fence = new_fence, claimant = pg_backend_pid(),"
    "  turn_fence = case when state = 'running' then turn_fence else new_fence end,"
    "  interruptions = interruptions + (state = 'running' and fence is not null)::integer,"
    "  resume_after = now() + make_interval(secs => interruptions),"
    "  started_at = coalesce(started_at, now()), wake_at = null, lease_until = now() + make_interval(secs => $1)"
    " from (select id as next_id, nextval('fences') as new_fence from next) taken"
    " where id = next_id returning id, fence, turn_fence, interruptions, " IS_CANCELLED;
// clang-format on

// The fence's check. Requests lock a cluster and then its operations; the same order here keeps the two from a
// deadlock. The count is always true, and is there only to make Postgres take the cluster's lock first.
static const char CLAIM_HOLDS[] =
    "with cluster as ("
    "  select from clusters where id = (select cluster_id from operations where id = $1) for no key update)"
    "select 1 from operations where id = $1 and fence = $2 and (select count(*) from cluster) >= 0 for share";

bool queue_claim(Context *ctx, Claim *claim) {
    Row row;
    bool has_local = local_host_is_here(ctx);
    db_begin(ctx);
    // Runners claim one at a time. Two would not see each other's claim, and could both take one cluster's turn.
    bool found = db_exists(ctx, "select where pg_try_advisory_xact_lock(hashtextextended('queue', 0))", NO_PARAMS) &&
                 db_find(ctx, CLAIM_NEXT, PARAMS(DB_INT(ctx->settings->lease_seconds), DB_BOOL(has_local)), &row);
    if (found)
        *claim = (Claim){.operation_id = row_int(row, "id"),
                         .fence = row_int(row, "fence"),
                         .turn_fence = row_int(row, "turn_fence"),
                         .interruptions = (int)row_int(row, "interruptions"),
                         .cancel_requested = row_bool(row, "cancel_requested")};
    return db_end(ctx) && found;
}

bool queue_renew(Context *ctx, Claim *claim) {
    Row row;
    if (!db_find(ctx,
                 CHANGE_UNLESS_LOCKED("claimant = pg_backend_pid(), lease_until = now() + make_interval(secs => $3)"),
                 PARAMS(DB_INT(claim->operation_id), DB_INT(claim->fence), DB_INT(ctx->settings->lease_seconds)), &row))
        return false;
    claim->cancel_requested = row_bool(row, "cancel_requested");
    return true;
}

static bool let_go(Context *ctx, const Claim *claim, const char *sql) {
    Row row;
    bool held = db_find(ctx, sql, PARAMS(DB_INT(claim->operation_id), DB_INT(claim->fence)), &row);
    return (!held || row_bool(row, "changed")) && db_notify(ctx, OPERATION_CHANNEL, "");
}

bool queue_hand_back(Context *ctx, const Claim *claim) {
    return let_go(ctx, claim, CHANGE_UNLESS_LOCKED("fence = null, lease_until = null"));
}

bool queue_abandon(Context *ctx, const Claim *claim) {
    return let_go(ctx, claim, CHANGE_UNLESS_LOCKED("lease_until = now()"));
}

void queue_fence(Context *ctx, const Claim *claim) {
    db_set_fence(ctx->db, CLAIM_HOLDS, claim->operation_id, claim->fence);
}

bool queue_wait(Context *ctx, const Claim *claim, Time wake_at) {
    db_begin(ctx);
    db_run(ctx,
           "update operations set state = 'waiting', wake_at = $3, fence = null, lease_until = null, interruptions = 0,"
           " shielded = false where id = $1 and fence = $2",
           PARAMS(DB_INT(claim->operation_id), DB_INT(claim->fence), DB_TIME(wake_at)));
    db_notify(ctx, OPERATION_CHANNEL, "");
    return db_end(ctx);
}

bool queue_shield(Context *ctx, const Claim *claim) {
    return db_change(
        ctx, "update operations set shielded = true, shield_ends_at = null where id = $1 and not cancel_requested",
        PARAMS(DB_INT(claim->operation_id)));
}

bool queue_limit_shield(Context *ctx, const Claim *claim, int seconds) {
    return db_run(ctx,
                  "update operations set shield_ends_at = now() + make_interval(secs => nullif($2, 0)) where id = $1",
                  PARAMS(DB_INT(claim->operation_id), DB_INT(seconds)));
}

static const char *seal_error(Context *ctx, Failure failure) {
    return text_equal(failure.in_full, failure.error) ? NULL : sealed_from_text(ctx, failure.in_full);
}

bool queue_note_failure(Context *ctx, const Claim *claim, Failure failure) {
    return db_run(ctx,
                  "update operations set error = $2, advice = $3, sealed_error = $4, interruptions = 0 where id = $1",
                  PARAMS(DB_INT(claim->operation_id), failure.error, failure.advice, seal_error(ctx, failure)));
}

bool queue_finish(Context *ctx, const Claim *claim, OperationState state, Failure failure) {
    db_begin(ctx);
    db_run(ctx,
           "update operations set state = $3, error = $4, advice = $5, sealed_error = $6, finished_at = now(),"
           " fence = null, lease_until = null where id = $1 and fence = $2",
           PARAMS(DB_INT(claim->operation_id), DB_INT(claim->fence), operation_state_name(state), failure.error,
                  failure.advice, seal_error(ctx, failure)));
    db_notify(ctx, OPERATION_CHANNEL, "");
    return db_end(ctx);
}

bool queue_override_all(Context *ctx, Id cluster_id, const char *reason) {
    db_begin(ctx);
    Rows ended = db_query(
        ctx,
        "update operations set state = 'cancelled', fence = null, lease_until = null, error = $2,"
        " sealed_error = null, finished_at = $3 where cluster_id = $1 and state in ('queued', 'running', 'waiting')"
        " returning id",
        PARAMS(DB_INT(cluster_id), reason, DB_TIME(ctx->now)));
    FOR_EACH_ROW (row, ended)
        step_log_stop(ctx, row_int(row, "id"), OPERATION_CANCELLED);
    db_notify(ctx, OPERATION_CHANNEL, "");
    return db_end(ctx);
}
