#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "model/clusters/cluster_commit.h"
#include "pages/actions/action.h"
#include "pages/kit/field.h"
#include "pages/tables.h"

static void add_term(Request *request, View *field, const Plan *plan, const Term *term, const char *currency) {
    Quote quote = term_quote(plan->hourly_price, request->cluster->workers, term, request->ctx->now);
    View *choice = field_add_choice(field, term->name, text_equal(form_raw(&request->form, "term"), term->name));
    view_set(choice, "label", term->label);
    view_format(choice, "savings", "Save %d%%", term->savings);
    view_set(choice, "hourly", money_format(request->arena, quote.hourly, currency));
    view_set(choice, "due", money_format(request->arena, quote.due, currency));
    view_set_time(choice, "ends_at", quote.ends_at);
}

static void show_dialog(Request *request) {
    Context *ctx = request->ctx;
    View *view = action_dialog_view(request, ACTION_COMMIT);
    const Plan *plan = view ? plan_get(ctx, request->cluster->plan_id) : NULL;
    if (!plan)
        return;
    Credit credit = credit_of(ctx, request->project->id);
    View *field = field_add_sent(request, view, "term");
    for (size_t i = 0; i < TERM_COUNT; i++)
        if (plan_offers_term(plan, TERMS[i].months))
            add_term(request, field, plan, &TERMS[i], credit.currency);
    if (!plan->terms.count && !action_refusal(ctx, ACTION_COMMIT, request->cluster)) {
        view_format(view, "dialog.obstacle", "The plan %s offers no terms. An operator can add them.", plan->name);
        view_set_flag(view, "dialog.blocked", true);
    }
    view_set(view, "workers", text_count(request->arena, request->cluster->workers, "worker"));
    view_set(view, "hourly",
             money_format(ctx->arena, billing_of_cluster(ctx, request->cluster).hourly, credit.currency));
    view_set(view, "balance", money_format(request->arena, credit.balance, credit.currency));
    view_set(view, "credit_error", error_in_field(&ctx->error, "credit"));
    frame_send(request, "console/clusters/actions/commit.cs", view);
}

static void commit(Request *request) {
    const char *term = form_text(request->arena, &request->form, "term");
    if (cluster_commit(request->ctx, request->project, request->cluster, term))
        action_finish(request, text_format(request->arena, "%s is now on a committed plan.", request->cluster->name));
    else
        show_dialog(request);
}

const Route commit_routes[] = {
    {"GET", CLUSTER_PATH "/actions/commit", show_dialog, ACCESS_ADMIN, 0},
    {"POST", CLUSTER_PATH "/actions/commit", commit, ACCESS_ADMIN, 0},
    {0},
};
