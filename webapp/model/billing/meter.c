#include "model/billing/meter.h"

#include "db/db.h"
#include "model/billing/ledger.h"

#define OF_PAYER " (cluster_id = $1 or private_cluster_id = $2)"
#define PAYER(meter) DB_ID((meter)->cluster_id), DB_ID((meter)->private_cluster_id)

static const char *const KINDS[] = {"on-demand", "committed", "private-cluster", "reservation"};

// Charges a confirmed term in full. The ledger has one entry for a meter and a start, so a repeat charges nothing.
static bool post_prepayment(Context *ctx, const Meter *payer) {
    return db_run(ctx,
                  "insert into ledger (project_id, kind, amount, meter_id, starts_at, ends_at)"
                  " select project_id, kind, -prepaid, id, starts_at, ends_at from meters where" OF_PAYER
                  " and confirmed and prepaid > 0 on conflict do nothing",
                  PARAMS(PAYER(payer)));
}

// Stores ahead of time the On-Demand meter that follows a term or a Private Cluster's end. The cluster is then billed
// from that moment on, even if no runner is up to notice it.
static void add_follower(Context *ctx, Id meter_id) {
    db_run(ctx,
           "insert into meters (project_id, cluster_id, subject, plan_id, kind, nodes, price, prepaid, starts_at,"
           "  posted_until, follows, confirmed)"
           " select project_id, cluster_id, subject, plan_id, 'on-demand', nodes, p.hourly_price, 0, ends_at, ends_at,"
           "  true, confirmed from meters m join plans p on p.id = m.plan_id"
           " where m.id = $1 and cluster_id is not null and ends_at is not null",
           PARAMS(DB_INT(meter_id)));
}

bool meter_start(Context *ctx, const Meter *meter) {
    meter_stop(ctx, meter);
    // A request that waited for the lock may have a time before the last meter's end. It starts at that end instead, or
    // the overlap would be billed twice.
    Id id = db_int(ctx,
                   "insert into meters (cluster_id, private_cluster_id, project_id, subject, plan_id, kind, nodes,"
                   "  price, term_months, prepaid, confirmed, follows, starts_at, posted_until, ends_at)"
                   " select $1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, false, since, since,"
                   "  case when $13::timestamptz < since then since else $13 end"
                   " from greatest($12, (select max(ends_at) from meters where" OF_PAYER ")) since returning id",
                   PARAMS(PAYER(meter), DB_INT(meter->project_id), meter->subject, DB_INT(meter->plan_id),
                          KINDS[meter->kind], DB_INT(meter->nodes), DB_INT(meter->price),
                          DB_ID(meter->term ? meter->term->months : 0), DB_INT(meter->prepaid),
                          DB_BOOL(meter->confirmed), DB_TIME(ctx->now), DB_TIME(meter->ends_at)));
    add_follower(ctx, id);
    return post_prepayment(ctx, meter);
}

// A follower that has not begun is deleted, or it would bill a cluster that has ended. A meter that was never confirmed
// is cut to no length, and so costs nothing.
bool meter_stop(Context *ctx, const Meter *payer) {
    db_run(ctx,
           "delete from meters where" OF_PAYER " and follows and not stopped"
           " and (not confirmed or (starts_at > $3 and posted_until = starts_at))",
           PARAMS(PAYER(payer), DB_TIME(ctx->now)));
    // The ledger cannot be changed, so a meter never ends before what is posted, even if this request's time is older.
    db_run(ctx,
           "update meters set stopped = true,"
           "  ends_at = case when confirmed then greatest($3, posted_until) else starts_at end"
           " where" OF_PAYER " and not stopped and (not confirmed or ends_at is null or ends_at > $3)",
           PARAMS(PAYER(payer), DB_TIME(ctx->now)));
    return ledger_settle(ctx, payer->project_id);
}

bool meter_confirm(Context *ctx, const Meter *payer) {
    db_run(ctx, "update meters set confirmed = true where" OF_PAYER " and not stopped", PARAMS(PAYER(payer)));
    return post_prepayment(ctx, payer);
}

bool meter_postpone(Context *ctx, Id cluster_id, Time start) {
    return db_run(ctx,
                  "with first as (select id, $2::timestamptz - starts_at as delay from meters where cluster_id = $1"
                  "  and not (confirmed or stopped or follows) and kind <> 'private-cluster' and starts_at < $2)"
                  " update meters set starts_at = starts_at + delay, posted_until = posted_until + delay,"
                  "  ends_at = ends_at + delay from first where cluster_id = $1 and not confirmed and not stopped",
                  PARAMS(DB_INT(cluster_id), DB_TIME(start)));
}

bool meter_of_cluster(Context *ctx, Id cluster_id, Meter *meter) {
    Row row;
    if (!db_find(ctx,
                 "select * from meters where cluster_id = $1 and not (follows and starts_at > $2)"
                 " order by id desc limit 1",
                 PARAMS(DB_INT(cluster_id), DB_TIME(ctx->now)), &row))
        return false;
    *meter = (Meter){
        .project_id = row_int(row, "project_id"),
        .cluster_id = cluster_id,
        .subject = row_text(row, "subject"),
        .plan_id = row_int(row, "plan_id"),
        .kind = (MeterKind)text_index(row_text(row, "kind"), KINDS, COUNT_OF(KINDS)),
        .nodes = row_int(row, "nodes"),
        .price = row_int(row, "price"),
        .term = term_of_months(row_int(row, "term_months")),
        .prepaid = row_int(row, "prepaid"),
        .ends_at = row_time(row, "ends_at"),
        .confirmed = row_bool(row, "confirmed"),
        .stopped = row_bool(row, "stopped"),
    };
    return true;
}
