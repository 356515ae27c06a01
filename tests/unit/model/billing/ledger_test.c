// Unless a test says otherwise, three workers at 2.4875 cost 7.4625 an hour, which is 179.10 a day.
#include "model/billing/ledger.h"

#include "model/billing/credit.h"
#include "model/billing/invoice.h"
#include "model/clusters/cluster_outcome.h"
#include "model/operations/operation.h"
#include "support/billed.h"
#include "support/database.h"

static const OrderRequest THREE = {.workers = 3};

static const Project *set_up(Context *ctx) {
    return billed_set_up(ctx, "2030-01-31T18:00:00Z", "100000", "2.4875");
}

static void tick_at(Context *ctx, const char *now) {
    billed_set_clock(ctx, now);
    ledger_settle_all(ctx);
    assert_not_failed(ctx);
}

static const char *entries(Context *ctx) {
    return text_join(ctx->arena,
                     db_texts(ctx,
                              "select to_char(starts_at at time zone 'UTC', 'MM-DD HH24 ') || -amount / 100"
                              " from ledger where meter_id is not null order by starts_at, id",
                              NO_PARAMS),
                     ", ");
}

static void charges_run_from_the_submit_to_terminate(void **state) {
    Context *ctx = *state;
    const Project *project = set_up(ctx);
    const Cluster *cluster = billed_submit(ctx, "train", THREE);
    tick_at(ctx, "2030-01-31T18:20:00Z");
    assert_string_equal(billed_total(ctx), "0.00");
    cluster_mark_running(ctx, cluster->id);
    cluster_mark_running(ctx, cluster->id);
    assert_string_equal(billed_total(ctx), "2.49");

    billed_set_clock(ctx, "2030-01-31T22:00:00Z");
    assert_true(billed_act(ctx, project, cluster, "terminate", NULL));
    tick_at(ctx, "2030-02-03T00:00:00Z");
    cluster_mark_terminated(ctx, cluster->id);
    assert_true(billed_act(ctx, project, cluster, "delete", NULL));
    cluster_mark_deleted(ctx, cluster->id);
    assert_string_equal(entries(ctx), "01-31 18 2985");
    assert_string_equal(money_decimal(ctx->arena, credit_of(ctx, project->id).balance), "99970.15");
    ChargeList charges = invoice_charges(ctx, project->id, "2030-01");
    assert_true(charges.count == 1 && charges.items[0].deleted && text_equal(charges.items[0].name, "train"));
}

static void a_failed_create_is_free_and_its_retry_is_a_new_submit(void **state) {
    Context *ctx = *state;
    const Project *project = set_up(ctx);
    const Cluster *cluster = billed_submit(ctx, "train", (OrderRequest){.workers = 3, .term = "1m"});
    billed_set_clock(ctx, "2030-01-31T19:00:00Z");
    cluster_mark_failed(ctx, cluster->id);
    tick_at(ctx, "2030-04-01T06:00:00Z");
    assert_string_equal(billed_total(ctx), "0.00");
    assert_int_equal(credit_of(ctx, project->id).set_aside, 0);

    credit_grant(ctx, project->id, "-99000", "Too much");
    assert_false(billed_act(ctx, project, cluster, "retry", NULL));
    assert_conflict(ctx, "needs 4,835.70 USD");
    credit_grant(ctx, project->id, "3835.70", NULL);
    assert_true(billed_act(ctx, project, cluster, "retry", NULL));
    billed_set_clock(ctx, "2030-04-01T07:00:00Z");
    cluster_mark_running(ctx, cluster->id);
    assert_string_equal(entries(ctx), "04-01 06 483570"); // 720 hours, less 10%
}

static void a_cluster_ended_before_it_ran_is_free(void **state) {
    Context *ctx = *state;
    const Project *project = set_up(ctx);
    const Cluster *cluster = billed_submit(ctx, "train", (OrderRequest){.workers = 3, .term = "1y"});
    billed_set_clock(ctx, "2030-01-31T19:00:00Z");
    assert_true(billed_act(ctx, project, cluster, "terminate", NULL));
    cluster_mark_running(ctx, cluster->id);
    tick_at(ctx, "2032-01-01T00:00:00Z");
    assert_string_equal(billed_total(ctx), "0.00");
}

static void months_split_in_utc_whatever_the_database_zone(void **state) {
    Context *ctx = *state;
    const Project *project = set_up(ctx);
    db_run_script(ctx, "set time zone 'Asia/Kathmandu'");
    billed_run(ctx, "train", THREE);
    billed_set_clock(ctx, "2030-02-01T06:00:00Z");
    for (int ticks = 0; ticks < 2; ticks++) {
        MonthTotalList months = invoice_months(ctx, project->id);
        assert_int_equal(months.count, 2);
        assert_string_equal(months.items[1].month, "2030-01");
        // Each has six hours, or 44.775; together they must make 89.55.
        assert_string_equal(money_decimal(ctx->arena, months.items[1].amount), "44.78");
        assert_string_equal(money_decimal(ctx->arena, months.items[0].amount), "44.77");
        ledger_settle_all(ctx);
    }
    assert_string_equal(billed_posted(ctx), "44.78");
}

static void a_console_that_was_down_catches_up_once(void **state) {
    Context *ctx = *state;
    set_up(ctx);
    billed_run(ctx, "train", THREE);
    billed_set_clock(ctx, "2030-02-03T01:00:00Z");
    assert_string_equal(billed_total(ctx), "410.44"); // 55 hours

    db_begin(ctx);
    ledger_settle_all(ctx);
    db_rollback(ctx);
    assert_string_equal(billed_posted(ctx), "0.00");

    Context *other = database_other_context(ctx);
    tick_at(other, "2030-02-03T01:00:00Z");
    tick_at(ctx, "2030-02-02T23:00:00Z");
    tick_at(ctx, "2030-02-03T01:00:00Z");
    assert_string_equal(entries(ctx), "01-31 18 4478, 02-01 00 17910, 02-02 00 17910");
    assert_string_equal(billed_total(ctx), "410.44");
}

static void a_request_older_than_the_last_tick_changes_nothing_posted(void **state) {
    Context *ctx = *state;
    const Project *project = set_up(ctx);
    const Cluster *cluster = billed_run(ctx, "train", THREE);
    tick_at(ctx, "2030-02-01T00:00:01Z");
    billed_set_clock(ctx, "2030-01-31T23:59:59Z");
    assert_true(billed_act(ctx, project, cluster, "terminate", NULL));
    tick_at(ctx, "2030-02-05T00:00:00Z");
    assert_string_equal(entries(ctx), "01-31 18 4478");
}

static void a_term_is_charged_once_and_on_demand_follows(void **state) {
    Context *ctx = *state;
    const Project *project = set_up(ctx);
    const Cluster *cluster = billed_run(ctx, "train", THREE);
    billed_set_clock(ctx, "2030-01-31T20:00:00Z");
    assert_int_equal(operation_get(ctx, billed_act(ctx, project, cluster, "commit", "1-month"))->state,
                     OPERATION_SUCCEEDED);
    assert_string_equal(entries(ctx), "01-31 18 1493, 01-31 20 451332"); // 672 hours, less 10%
    assert_false(billed_act(ctx, project, cluster, "commit", "1-month"));
    assert_conflict(ctx, "On-Demand clusters only");
    assert_false(billing_resize(ctx, cluster, 4));
    assert_conflict(ctx, "fixes the cluster's size");

    billed_set_clock(ctx, "2030-02-10T00:00:00Z");
    billed_set_price(ctx, "3");
    billed_set_clock(ctx, "2030-02-28T19:59:59Z");
    assert_int_equal(billing_of_cluster(ctx, cluster).type, PLAN_COMMITTED);
    assert_string_equal(billed_total(ctx), "4528.25");

    billed_set_clock(ctx, "2030-02-28T22:00:00Z");
    assert_int_equal(billing_of_cluster(ctx, cluster).type, PLAN_ON_DEMAND);
    assert_int_equal(invoice_commitments(ctx, project->id).count, 0);
    assert_string_equal(billed_total(ctx), "4546.25");
    tick_at(ctx, "2030-03-01T00:00:00Z");
    tick_at(ctx, "2030-03-01T00:01:00Z");
    assert_string_equal(billed_posted(ctx), "4564.25");
    assert_int_equal(db_int(ctx, "select count(*) from audit_log where action = 'cluster.term-end'", NO_PARAMS), 1);
}

static void ending_a_term_early_refunds_nothing(void **state) {
    Context *ctx = *state;
    const Project *project = set_up(ctx);
    const Cluster *cluster = billed_run(ctx, "train", (OrderRequest){.workers = 3, .term = "3"});
    billed_set_clock(ctx, "2030-02-02T00:00:00Z");
    assert_true(billed_act(ctx, project, cluster, "terminate", NULL));
    tick_at(ctx, "2031-01-01T00:00:00Z");
    assert_string_equal(entries(ctx), "01-31 18 1370831"); // 2,136 hours, less 14%
    assert_string_equal(billed_total(ctx), "13708.31");
}

static void a_new_price_or_size_counts_from_then_on(void **state) {
    Context *ctx = *state;
    set_up(ctx);
    const Cluster *cluster = billed_run(ctx, "train", THREE);
    billed_set_clock(ctx, "2030-02-01T18:00:00Z");
    billed_set_price(ctx, "10");
    assert_string_equal(billed_total(ctx), "179.10");
    billed_set_clock(ctx, "2030-02-01T19:00:00Z");
    assert_true(billing_resize(ctx, cluster, 5));
    billed_set_clock(ctx, "2030-02-01T21:00:00Z");
    assert_string_equal(billed_total(ctx), "309.10");
}

static void rounding_does_not_add_up(void **state) {
    Context *ctx = *state;
    billed_set_up(ctx, "2030-01-01T00:00:00Z", "10", "0.0001");
    const Cluster *cluster = billed_run(ctx, "tiny", (OrderRequest){.workers = 1});
    // No stretch and no day comes to half a cent.
    for (int stretch = 0; stretch < 40; stretch++) {
        ctx->now += (Time)40 * HOUR_MS;
        assert_true(billing_resize(ctx, cluster, 1));
    }
    assert_string_equal(billed_posted(ctx), "0.16");
}

static void the_ledger_refuses_to_be_rewritten(void **state) {
    Context *ctx = *state;
    set_up(ctx);
    assert_false(db_run(ctx, "update ledger set amount = 0", NO_PARAMS));
    assert_false(db_run(database_other_context(ctx), "delete from ledger", NO_PARAMS));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(charges_run_from_the_submit_to_terminate),
        DATABASE_TEST(a_failed_create_is_free_and_its_retry_is_a_new_submit),
        DATABASE_TEST(a_cluster_ended_before_it_ran_is_free),
        DATABASE_TEST(months_split_in_utc_whatever_the_database_zone),
        DATABASE_TEST(a_console_that_was_down_catches_up_once),
        DATABASE_TEST(a_request_older_than_the_last_tick_changes_nothing_posted),
        DATABASE_TEST(a_term_is_charged_once_and_on_demand_follows),
        DATABASE_TEST(ending_a_term_early_refunds_nothing),
        DATABASE_TEST(a_new_price_or_size_counts_from_then_on),
        DATABASE_TEST(rounding_does_not_add_up),
        DATABASE_TEST(the_ledger_refuses_to_be_rewritten),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
