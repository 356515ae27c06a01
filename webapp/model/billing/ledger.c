#include "model/billing/ledger.h"

#include <inttypes.h>

#include "db/db.h"
#include "model/access/audit.h"

bool ledger_lock(Context *ctx, Id project_id) {
    return db_lock(ctx, text_format(ctx->arena, "ledger %" PRId64, project_id));
}

// The entries are recorded in Drover's name: the person whose request happened to settle the ledger ended nothing.
static void record_endings(Context *ctx, Id project_id, const char *action, Rows ended) {
    Actor actor = ctx->actor;
    ctx->actor = (Actor){0};
    FOR_EACH_ROW (row, ended)
        audit_record_done(ctx, project_id, action, row_text(row, "subject"),
                          text_format(ctx->arena, "Ran out at %s", clock_iso(ctx->arena, row_time(row, "ends_at"))));
    ctx->actor = actor;
}

// Applies a plan's new price without repricing the past. A meter that has yet to start simply takes it. A running
// On-Demand meter is ended, and another starts at that same moment, so no time is billed twice or left out.
static void follow_prices(Context *ctx, DbParams project_and_now) {
    db_run(ctx,
           "update meters m set price = p.hourly_price from plans p where p.id = m.plan_id and m.project_id = $1"
           " and m.follows and m.ends_at is null and m.posted_until = m.starts_at and m.starts_at > $2"
           " and m.price <> p.hourly_price",
           project_and_now);
    db_run(ctx,
           "with outdated as (update meters m set stopped = true, ends_at = greatest($2, m.posted_until) from plans p"
           "  where p.id = m.plan_id and m.project_id = $1 and m.kind = 'on-demand' and m.confirmed"
           "  and m.ends_at is null and m.price <> p.hourly_price returning m.*, p.hourly_price)"
           " insert into meters (project_id, cluster_id, subject, plan_id, kind, nodes, price, prepaid, starts_at,"
           "  posted_until, follows, confirmed)"
           " select project_id, cluster_id, subject, plan_id, kind, nodes, hourly_price, 0, ends_at, ends_at, false,"
           "  true from outdated",
           project_and_now);
}

// Posts each whole day, and the last part of each meter that has ended, and moves `posted_until` past them so that
// nothing is posted twice. Gives the terms that have thereby run out.
static Rows post_charges(Context *ctx, DbParams project_and_now) {
    db_run(ctx,
           "insert into ledger (project_id, kind, amount, meter_id, starts_at, ends_at)"
           " select $1, kind, amount, meter_id, starts_at, ends_at from charges_due($1, $2)"
           " where complete and amount <> 0 order by starts_at, meter_id",
           project_and_now);
    return db_query(ctx,
                    "with posted as (update meters"
                    "  set posted_until = case when ends_at <= $2 then ends_at else date_trunc('day', $2, 'UTC') end"
                    "  where project_id = $1 and confirmed and posted_until is distinct from ends_at"
                    "  and (ends_at <= $2 or posted_until < date_trunc('day', $2, 'UTC')) returning *)"
                    " select subject, ends_at from posted"
                    " where kind = 'committed' and not stopped and posted_until = ends_at",
                    project_and_now);
}

bool ledger_settle(Context *ctx, Id project_id) {
    DbParams project_and_now = PARAMS(DB_INT(project_id), DB_TIME(ctx->now));
    db_begin(ctx);
    ledger_lock(ctx, project_id);
    follow_prices(ctx, project_and_now);
    record_endings(ctx, project_id, "cluster.term-end", post_charges(ctx, project_and_now));
    record_endings(ctx, project_id, "private-cluster.end",
                   db_query(ctx,
                            "update private_clusters set released = true where project_id = $1 and not released"
                            " and ends_at <= $2 returning name as subject, ends_at",
                            project_and_now));
    return db_end(ctx);
}

// Projects are taken in the order of their ids. A caller inside a transaction keeps each one's lock, and two such
// callers would deadlock if their orders differed.
bool ledger_settle_all(Context *ctx) {
    Rows projects =
        db_query(ctx, "select distinct project_id from meters where posted_until is distinct from ends_at order by 1",
                 NO_PARAMS);
    for (size_t i = 0; i < projects.count && !failed(ctx); i++)
        ledger_settle(ctx, row_int(rows_at(projects, i), "project_id"));
    return !failed(ctx);
}
