#include "model/monitoring/watch.h"

#include "db/db.h"
#include "model/installation/local_host.h"

#define LEAD_LOCK(name) "hashtextextended('lead of ' || " name ", 0)"
#define OF_LOCAL_CLUSTERS "local "

static bool note(Context *ctx, Id cluster_id, bool refresh) {
    return db_run(ctx,
                  "insert into cluster_viewers as old (cluster_id, viewed_until, refresh_asked_at)"
                  " values ($1, now() + interval '1 minute', case when $2 then clock_timestamp() end)"
                  " on conflict (cluster_id) do update set viewed_until = excluded.viewed_until,"
                  " refresh_asked_at = coalesce(excluded.refresh_asked_at, old.refresh_asked_at)",
                  PARAMS(DB_INT(cluster_id), DB_BOOL(refresh))) &&
           db_notify(ctx, WATCH_CHANNEL, "");
}

bool watch_covers(ClusterStatus status) {
    return status == STATUS_CREATING || status == STATUS_INITIALIZING || status == STATUS_RUNNING ||
           status == STATUS_FAILED;
}

bool watch_note_viewer(Context *ctx, Id cluster_id) {
    // The mark is renewed only after 15 of its 60 seconds, so most views write nothing.
    return db_exists(ctx,
                     "select from cluster_viewers where cluster_id = $1 and viewed_until > now() + interval '45 s'",
                     PARAMS(DB_INT(cluster_id))) ||
           note(ctx, cluster_id, false);
}

bool watch_ask_refresh(Context *ctx, Id cluster_id) {
    return note(ctx, cluster_id, true);
}

WatchedClusterList watch_list_clusters(Context *ctx, const char *watcher) {
    bool leads_pool = watch_take_lead(ctx, watcher);
    bool leads_local =
        local_host_is_here(ctx) && watch_take_lead(ctx, text_format(ctx->arena, OF_LOCAL_CLUSTERS "%s", watcher));
    Rows rows = db_query(ctx,
                         "select c.id, c.status, v.viewed_until > now() as viewed, v.refresh_asked_at,"
                         "  md5(string_agg(n::text, '' order by n.id)) as version"
                         " from clusters c join nodes n on n.cluster_id = c.id and n.ssh_route is not null"
                         " left join cluster_viewers v on v.cluster_id = c.id"
                         " where c.status in ('creating', 'initializing', 'running', 'failed')"
                         "  and case when is_local_cluster(c.id) then $1::boolean else $2::boolean end"
                         " group by c.id, v.cluster_id",
                         PARAMS(DB_BOOL(leads_local), DB_BOOL(leads_pool)));
    WatchedClusterList clusters = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &clusters) = (WatchedCluster){
            .id = row_int(row, "id"),
            .status = status_named(row_text(row, "status")),
            .viewed = row_bool(row, "viewed"),
            .refresh_asked_at = row_time(row, "refresh_asked_at"),
            .version = row_text(row, "version"),
        };
    }
    return clusters;
}

// The lead is a lock of the session, so it ends with the connection. The idle timeout makes Postgres close the
// connection of a leader that is frozen, which would otherwise keep the lead and do no work.
bool watch_take_lead(Context *ctx, const char *name) {
    return db_exists(ctx,
                     "select set_config('idle_session_timeout', '30s', false)"
                     " where pg_try_advisory_lock(" LEAD_LOCK("$1") ")",
                     PARAMS(name));
}

bool watch_has_leader(Context *ctx, const char *watcher, Id cluster_id) {
    return db_exists(ctx,
                     "select from pg_locks l join pg_database d on d.oid = l.database"
                     " where d.datname = current_database() and locktype = 'advisory' and granted"
                     " and (classid::bigint << 32 | objid::bigint) ="
                     " " LEAD_LOCK("case when is_local_cluster($2) then $3 else '' end || $1"),
                     PARAMS(watcher, DB_INT(cluster_id), OF_LOCAL_CLUSTERS));
}
