// Convert to Committed. It changes billing only, so its operation has succeeded when it is stored.
#include "model/billing/credit.h"
#include "model/clusters/action.h"

ActionPart preview_commit, store_commit;

// The dialog shows the price of every term, so the confirmation is for all of them.
bool preview_commit(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    (void)request;
    const Plan *plan = plan_lock(ctx, cluster->plan);
    if (!plan)
        return fail(ctx, ERROR_CONFLICT, "The cluster's plan cannot be read");
    preview->title = "Convert to committed plan";
    preview->facts = text_format(ctx->arena, "%d %s", cluster->workers, credit_prices_as_facts(ctx, plan));
    preview_add(ctx, &preview->warnings, "The whole term is charged now. Ending it early refunds nothing.");
    return true;
}

bool store_commit(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    const Term *term = NULL;
    if (!term_parse(ctx, "term", request->term, &term))
        return false;
    if (!term)
        return fail_field(ctx, "term", "Please select a term");
    if (!billing_commit(ctx, cluster, term))
        return false;
    const char *price = money_format(ctx->arena, billing_of_cluster(ctx, cluster).prepaid, currency_get(ctx));
    preview->audited = text_format(ctx->arena, "%s for %s", term->label, price);
    preview->done = text_format(ctx->arena, "Start the %s", preview->audited);
    return true;
}
