#include "model/network/firewall.h"

#include "base/cidr.h"
#include "base/settings.h"
#include "model/access/audit.h"
#include "model/operations/operation.h"
#include "model/operations/restore_check.h"

#define IS_LIVE "c.status in ('creating', 'initializing', 'running', 'failed')"
#define USES_GROUP IS_LIVE " and c.id in (select cluster_id from cluster_security_groups where group_id = $1)"

static const char *const STATE_NAMES[] = {"unopened", "applying", "applied", "failed"};

const char *firewall_state_name(FirewallState state) {
    return STATE_NAMES[state];
}

static FirewallState state_of(Row row) {
    if (row_is_null(row, "ssh_host"))
        return FIREWALL_UNOPENED;
    if (row_bool(row, "is_current"))
        return FIREWALL_APPLIED;
    return row_bool(row, "is_under_way") ? FIREWALL_APPLYING : FIREWALL_FAILED;
}

#define SELECT_FIREWALLS                                                                                               \
    "select c.id, c.name, c.ssh_host, c.rules_applied >= c.rules_wanted as is_current, o.id as operation_id,"          \
    "  coalesce((select 'They are applied once the check after the console''s restore has ended' from restore_checks"  \
    "   where cluster_id = c.id and c.rules_applied < c.rules_wanted), o.error) as error,"                             \
    "  o.state in ('queued', 'running', 'waiting') as is_under_way, s.provider = 'local' as is_local"                  \
    " from clusters c join plans p on p.id = c.plan_id join sites s on s.id = p.site_id left join operations o"        \
    "  on o.id = (select max(id) from operations where cluster_id = c.id and kind = 'firewall') where "

static FirewallList read_firewalls(Context *ctx, const char *sql, Id id) {
    Rows rows = db_query(ctx, sql, PARAMS(DB_INT(id)));
    FirewallList firewalls = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &firewalls) = (Firewall){.cluster_id = row_int(row, "id"),
                                                        .cluster = row_text(row, "name"),
                                                        .is_local = row_bool(row, "is_local"),
                                                        .state = state_of(row),
                                                        .operation_id = row_int(row, "operation_id"),
                                                        .error = row_text(row, "error")};
    return firewalls;
}

FirewallList firewall_list(Context *ctx, Id group_id) {
    return read_firewalls(ctx, SELECT_FIREWALLS USES_GROUP " order by c.name", group_id);
}

Firewall firewall_of_cluster(Context *ctx, Id cluster_id) {
    FirewallList firewalls = read_firewalls(ctx, SELECT_FIREWALLS "c.id = $1", cluster_id);
    return firewalls.count ? firewalls.items[0] : (Firewall){0};
}

static void want_new_rules(Context *ctx, Id cluster_id) {
    db_run(ctx, "update clusters set rules_wanted = rules_wanted + 1 where id = $1", PARAMS(DB_INT(cluster_id)));
}

// Reuses an operation that is still queued. It cannot begin a step while this transaction holds the cluster, so it is
// sure to read the new rules.
Id firewall_change_cluster(Context *ctx, Id project_id, Id cluster_id) {
    want_new_rules(ctx, cluster_id);
    Id queued =
        db_int(ctx, "select id from operations where cluster_id = $1 and kind = 'firewall' and state = 'queued'",
               PARAMS(DB_INT(cluster_id)));
    return queued ? audit_await_operation(ctx, queued)
                  : operation_queue(ctx, &(OperationRequest){.kind = "firewall",
                                                             .title = "Apply security rules",
                                                             .project_id = project_id,
                                                             .cluster_id = cluster_id});
}

static bool change_clusters(Context *ctx, Rows rows) {
    FOR_EACH_ROW (row, rows) {
        RestoreCheck check;
        // A cluster that is being checked after a restore takes no operation, and that refusal would fail the change
        // for all. It gets the rules when its check ends. The new rule may even be what the check needs.
        if (restore_check_find(ctx, row_int(row, "id"), &check))
            want_new_rules(ctx, row_int(row, "id"));
        else
            firewall_change_cluster(ctx, row_int(row, "project_id"), row_int(row, "id"));
    }
    return !failed(ctx);
}

bool firewall_change(Context *ctx, Id group_id) {
    return change_clusters(
        ctx, db_query(ctx, "select id, project_id from clusters c where " USES_GROUP " order by id for no key update",
                      PARAMS(DB_INT(group_id))));
}

bool firewall_follow_settings(Context *ctx) {
    TextList ranges;
    cidr_read_list(ctx->arena, ctx->settings->operator_ranges, &ranges);
    const char *present = db_array(ctx->arena, ranges);
    db_begin(ctx);
    db_run(ctx, "insert into operator_ranges_seen (ranges) values ($1) on conflict do nothing", PARAMS(present));
    if (db_change(ctx, "update operator_ranges_seen set ranges = $1 where ranges <> $1", PARAMS(present)))
        change_clusters(
            ctx, db_query(ctx, "select id, project_id from clusters c where " IS_LIVE " order by id for no key update",
                          NO_PARAMS));
    return db_end(ctx);
}

TextList firewall_trusted_ranges(Context *ctx, Id cluster_id) {
    TextList written = db_texts(ctx,
                                "select unnest(s.trusted_ranges) from clusters c join plans p on p.id = c.plan_id"
                                " join sites s on s.id = p.site_id where c.id = $1",
                                PARAMS(DB_INT(cluster_id)));
    TextList ranges;
    cidr_read_list(ctx->arena, text_join(ctx->arena, written, " "), &ranges);
    return ranges;
}

bool firewall_follow_sites(Context *ctx) {
    db_begin(ctx);
    change_clusters(ctx, db_query(ctx,
                                  "with changed as (update sites set trusted_ranges_queued = trusted_ranges"
                                  "  where trusted_ranges_queued is distinct from trusted_ranges returning id)"
                                  " update clusters c set ranges_wanted = rules_wanted + 1 where " IS_LIVE
                                  " and plan_id in (select id from plans where site_id in (table changed))"
                                  " returning id, project_id",
                                  NO_PARAMS));
    return db_end(ctx);
}

bool firewall_ranges_are_due(Context *ctx, Id cluster_id) {
    return db_exists(ctx, "select from clusters where id = $1 and ranges_wanted is not null",
                     PARAMS(DB_INT(cluster_id)));
}

bool firewall_set_ranges_sent(Context *ctx, Id cluster_id, int64_t wanted) {
    return db_run(ctx, "update clusters set ranges_wanted = null where id = $1 and ranges_wanted <= $2",
                  PARAMS(DB_INT(cluster_id), DB_INT(wanted)));
}

bool firewall_catch_up(Context *ctx, Id cluster_id) {
    Id project_id = db_int(
        ctx, "select project_id from clusters where id = $1 and status = 'running' and rules_applied < rules_wanted",
        PARAMS(DB_INT(cluster_id)));
    if (project_id)
        firewall_change_cluster(ctx, project_id, cluster_id);
    return !failed(ctx);
}

int64_t firewall_wanted(Context *ctx, Id cluster_id) {
    return db_int(ctx, "select rules_wanted from clusters where id = $1", PARAMS(DB_INT(cluster_id)));
}

bool firewall_set_applied(Context *ctx, Id cluster_id, int64_t wanted) {
    return db_run(ctx, "update clusters set rules_applied = $2 where id = $1",
                  PARAMS(DB_INT(cluster_id), DB_INT(wanted)));
}
