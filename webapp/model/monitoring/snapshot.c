#include "model/monitoring/snapshot.h"

#include "db/db.h"
#include "model/monitoring/watch.h"

static const struct {
    const char *name;
    const char *trouble;
} SOURCES[] = {
    [SOURCE_CONTROLLER] = {"controller", "Controller not answering"},
    [SOURCE_ACCOUNTING] = {"accounting", "Accounting not answering"},
};

static bool is_abandoned(Context *ctx, Id cluster_id, SnapshotSource source, int64_t age_ms) {
    return age_ms > SNAPSHOT_ABANDONED_MS ||
           (age_ms > SNAPSHOT_LEADERLESS_MS && !watch_has_leader(ctx, SOURCES[source].name, cluster_id));
}

Snapshot snapshot_get(Context *ctx, Id cluster_id, SnapshotSource source) {
    Row row;
    if (!db_find(ctx,
                 "select s.taken_at, s.fault, v.refresh_asked_at > s.tried_at as asked"
                 " from snapshots s left join cluster_viewers v using (cluster_id)"
                 " where s.cluster_id = $1 and s.source = $2",
                 PARAMS(DB_INT(cluster_id), SOURCES[source].name), &row))
        return (Snapshot){.awaited = true};
    Snapshot snapshot = {.taken_at = row_time(row, "taken_at"), .fault = row_text(row, "fault")};
    snapshot.age_ms = snapshot.taken_at && snapshot.taken_at < ctx->now ? ctx->now - snapshot.taken_at : 0;
    snapshot.abandoned = !snapshot.fault && is_abandoned(ctx, cluster_id, source, snapshot.age_ms);
    snapshot.trouble = snapshot.fault ? SOURCES[source].trouble : snapshot.abandoned ? "No fresh data" : NULL;
    snapshot.awaited = row_bool(row, "asked") || (!snapshot.fault && snapshot.age_ms > SNAPSHOT_FRESH_MS);
    return snapshot;
}

bool snapshot_record(Context *ctx, Id cluster_id, SnapshotSource source, Time asked_at, const char *fault) {
    return db_run(ctx,
                  "insert into snapshots as old (cluster_id, source, tried_at, taken_at, fault)"
                  " values ($1, $2, $3, case when $4::text is null then $3::timestamptz end, $4)"
                  " on conflict (cluster_id, source) do update set tried_at = excluded.tried_at,"
                  " taken_at = coalesce(excluded.taken_at, old.taken_at), fault = excluded.fault",
                  PARAMS(DB_INT(cluster_id), SOURCES[source].name, DB_TIME(asked_at), fault));
}

const char *snapshot_trouble(SnapshotSource source) {
    return SOURCES[source].trouble;
}
