#include "model/billing/credit.h"
#include "model/clusters/project_summary.h"

#include <string.h>

#include "model/billing/ledger.h"
#include "model/clusters/cluster_outcome.h"
#include "support/billed.h"
#include "support/database.h"

static const char START[] = "2030-04-01T00:00:00Z";
static const OrderRequest ONE = {.workers = 1};

static void a_free_plan_needs_no_credit(void **state) {
    Context *ctx = *state;
    const Project *project = billed_set_up(ctx, START, "0", "0");
    billed_run(ctx, "hourly", ONE);
    billed_run(ctx, "committed", (OrderRequest){.workers = 64, .term = "3y"});
    ctx->now += DAY_MS;
    Credit credit = credit_of(ctx, project->id);
    assert_true(credit.balance == 0 && credit.lasts_ms == -1 && !credit.low);
}

static void clusters_that_run_or_are_being_created_count(void **state) {
    Context *ctx = *state;
    billed_set_up(ctx, START, "720", "10");
    billed_run(ctx, "first", ONE);
    const Cluster *second = billed_submit(ctx, "second", ONE);
    ctx->now += (Time)10 * MINUTE_MS;
    assert_non_null(billed_submit(ctx, "third", ONE));
    assert_null(billed_submit(ctx, "fourth", ONE));
    assert_fault(ctx, "credit", "needs 240.00 USD, and the project has 0.00 USD");
    cluster_mark_failed(ctx, second->id);
    ctx->now += HOUR_MS;
    assert_null(billed_submit(ctx, "fourth", ONE));
    assert_fault(ctx, "credit", "has 230.00 USD");
}

static void a_commitment_needs_its_term_and_not_a_cent_more(void **state) {
    Context *ctx = *state;
    const Project *project = billed_set_up(ctx, START, "6479.99", "10");
    const Cluster *cluster = billed_run(ctx, "train", ONE);
    assert_false(billed_act(ctx, project, cluster, "commit", "1m"));
    assert_fault(ctx, "credit", "needs 6,480.00 USD");
    assert_int_equal(credit_of(ctx, project->id).burn_rate, 10 * MONEY_UNIT);

    credit_grant(ctx, project->id, "0.01", NULL);
    assert_true(billed_act(ctx, project, cluster, "commit", "1m"));
    assert_false(credit_of(ctx, project->id).low);
    billed_set_clock(ctx, "2030-04-29T00:00:00Z");
    assert_true(credit_of(ctx, project->id).low);
}

static void a_term_must_be_on_offer(void **state) {
    Context *ctx = *state;
    const Project *project = billed_set_up(ctx, START, "0", "0");
    db_run(ctx, "update plans set terms = '{1}'", NO_PARAMS);
    assert_null(billed_submit(ctx, "train", (OrderRequest){.workers = 1, .term = "1y"}));
    assert_fault(ctx, "term", "does not offer");
    assert_false(billed_act(ctx, project, billed_run(ctx, "train", ONE), "commit", "1y"));
    assert_fault(ctx, "term", "does not offer");
}

static void only_growth_needs_credit(void **state) {
    Context *ctx = *state;
    const Project *project = billed_set_up(ctx, START, "720", "10");
    const Cluster *cluster = billed_run(ctx, "train", (OrderRequest){.workers = 2});
    assert_false(billing_resize(ctx, cluster, 4));
    assert_fault(ctx, "credit", "2 workers for 24 hours needs 480.00 USD");
    assert_false(billing_resize(ctx, cluster, 129));
    assert_fault(ctx, "workers", "126 free nodes");
    credit_grant(ctx, project->id, "-1000", "Withdrawn");
    assert_true(billing_resize(ctx, cluster, 1));
}

static void low_credit_warns_and_ends_nothing(void **state) {
    Context *ctx = *state;
    const Project *project = billed_set_up(ctx, START, "1000", "10");
    const Cluster *cluster = billed_run(ctx, "train", ONE);
    Credit credit = credit_of(ctx, project->id);
    assert_int_equal(credit.lasts_ms, (int64_t)100 * HOUR_MS);
    assert_null(credit_warning(ctx->arena, &credit));
    ctx->now += (Time)29 * HOUR_MS;
    credit = credit_of(ctx, project->id);
    assert_non_null(strstr(credit_warning(ctx->arena, &credit), "Credit is low: 710.00 USD"));
    assert_true(credit_note_low_projects(ctx));
    assert_string_equal(project_summary(ctx, project->id).credit_warning, credit_warning(ctx->arena, &credit));
    ctx->now += (Time)100 * HOUR_MS;
    assert_true(ledger_settle_all(ctx));
    credit = credit_of(ctx, project->id);
    assert_non_null(strstr(credit_warning(ctx->arena, &credit), "the balance is -290.00 USD"));
    assert_int_equal(cluster_get(ctx, cluster->id)->status, STATUS_RUNNING);
    assert_true(credit_grant(ctx, project->id, "5000", NULL));
    assert_null(project_summary(ctx, project->id).credit_warning);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        DATABASE_TEST(a_free_plan_needs_no_credit),
        DATABASE_TEST(clusters_that_run_or_are_being_created_count),
        DATABASE_TEST(a_commitment_needs_its_term_and_not_a_cent_more),
        DATABASE_TEST(a_term_must_be_on_offer),
        DATABASE_TEST(only_growth_needs_credit),
        DATABASE_TEST(low_credit_warns_and_ends_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
