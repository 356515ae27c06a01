#include "support/billed.h"

#include "model/clusters/action.h"
#include <string.h>

#include "model/billing/credit.h"
#include "model/billing/ledger.h"
#include "model/clusters/cluster_outcome.h"

static Id project_id(Context *ctx) {
    return db_int(ctx, "select id from projects where name = 'default'", NO_PARAMS);
}

void billed_set_clock(Context *ctx, const char *now) {
    assert_true(clock_parse(now, &ctx->now));
}

void billed_set_price(Context *ctx, const char *price) {
    Money money = 0;
    money_parse_price(ctx, "price", "Price", price, &money);
    db_run(ctx, "update plans set hourly_price = $1, terms = '{1,3,6,12,24,36}' where name = 'local-gpu8'",
           PARAMS(DB_INT(money)));
    ledger_settle_all(ctx);
    assert_not_failed(ctx);
}

const Project *billed_set_up(Context *ctx, const char *now, const char *credit, const char *price) {
    const User *admin = user_find(ctx, "admin");
    ctx->actor = (Actor){.user_id = admin->id, .name = admin->name};
    billed_set_clock(ctx, now);
    billed_set_price(ctx, price);
    Money wanted = 0;
    money_parse_amount(ctx, "credit", "Credit", credit, &wanted);
    Money lacking = wanted - credit_of(ctx, project_id(ctx)).balance;
    if (lacking)
        credit_grant(ctx, project_id(ctx), money_decimal(ctx->arena, lacking), "For the test");
    assert_not_failed(ctx);
    return project_among(ctx, project_list(ctx, admin), "default");
}

const Cluster *billed_submit(Context *ctx, const char *name, OrderRequest order) {
    order.project_id = project_id(ctx);
    order.plan = order.private_cluster ? order.plan : "local-gpu8";
    db_begin(ctx);
    Order checked = billing_check_order(ctx, &order);
    Id id = 0;
    if (!failed(ctx)) {
        id =
            db_int(ctx,
                   "insert into clusters (project_id, name, status, plan_id, image_id, workers, created_by, created_at)"
                   " select $1, $2, 'creating', $3, min(id), $4, $5, $6 from images returning id",
                   PARAMS(DB_INT(order.project_id), name, DB_INT(checked.plan->id), DB_INT(order.workers),
                          DB_INT(ctx->actor.user_id), DB_TIME(ctx->now)));
        billing_open(ctx, id, &checked);
    }
    return db_end(ctx) ? cluster_get(ctx, id) : NULL;
}

const Cluster *billed_run(Context *ctx, const char *name, OrderRequest order) {
    const Cluster *cluster = billed_submit(ctx, name, order);
    assert_not_failed(ctx);
    assert_true(cluster_mark_running(ctx, cluster->id));
    return cluster_get(ctx, cluster->id);
}

static const char *sum_of_charges(Context *ctx, bool posted_only) {
    Money sum = db_int(ctx,
                       "select -sum(amount) from ledger_at($1, $2) where meter_id is not null"
                       " and (id is not null or not $3)",
                       PARAMS(DB_INT(project_id(ctx)), DB_TIME(ctx->now), DB_BOOL(posted_only)));
    assert_not_failed(ctx);
    return money_decimal(ctx->arena, sum);
}

const char *billed_total(Context *ctx) {
    return sum_of_charges(ctx, false);
}

const char *billed_posted(Context *ctx) {
    return sum_of_charges(ctx, true);
}

static void assert_holds(const char *message, const char *part) {
    if (!message || !strstr(message, part))
        fail_msg("expected \"%s\" in \"%s\"", part, text_or(message, ""));
}

void assert_fault(Context *ctx, const char *field, const char *part) {
    Error error = error_take(ctx);
    assert_holds(error_in_field(&error, field), part);
}

void assert_conflict(Context *ctx, const char *part) {
    Error error = error_take(ctx);
    assert_holds(error.message, part);
    assert_int_equal(error.kind, ERROR_CONFLICT);
}

Id billed_act(Context *ctx, const Project *project, const Cluster *cluster, const char *action, const char *term) {
    ActionRequest request = action_request(ctx, action_named(action), project, cluster);
    request.term = term;
    return action_submit(ctx, cluster, &request, NULL);
}
