#include "model/billing/billing.h"
#include "model/billing/credit.h"
#include "pages/create/section.h"

static void read_pricing(CreateForm *form, const Form *sent) {
    form->wanted.term = form_text(form->request->arena, sent, "term");
}

static bool has_term(Arena *arena, const Offer *offer, const void *term) {
    (void)arena;
    return !offer->reserved && plan_offers_term(offer->plan, ((const Term *)term)->months);
}

// Gives the term that shows as chosen.
static const Term *add_terms(const CreateForm *form, View *field) {
    const Term *chosen = NULL;
    for (size_t i = 0; i < TERM_COUNT; i++) {
        const Term *term = &TERMS[i];
        TextList suited = offers_suiting(form, has_term, term);
        if (!suited.count)
            continue;
        if (text_equal(term->name, form->wanted.term) && offers_allow(form, suited))
            chosen = term;
        View *choice = field_add_choice(field, term->name, chosen == term);
        view_set(choice, "label", term->label);
        view_set_int(choice, "savings", term->savings);
        offers_restrict(form, choice, suited);
    }
    view_set_flag(field, "on_demand", !chosen);
    return chosen;
}

static void add_quote(const CreateForm *form, View *total, const Plan *plan, const Term *term) {
    Context *ctx = form->request->ctx;
    Quote quote = term_quote(plan->hourly_price, form->wanted.workers, term, ctx->now);
    Credit credit = credit_of(ctx, form->request->project->id);
    view_set(total, "workers", text_count(ctx->arena, form->wanted.workers, "worker"));
    view_set(total, "node_hourly", money_format(ctx->arena, quote.node_hourly, credit.currency));
    view_set(total, "hourly", money_format(ctx->arena, quote.hourly, credit.currency));
    view_set(total, "due", money_format(ctx->arena, quote.due, credit.currency));
    view_set_int(total, "hours", quote.hours);
    view_set_time(total, "ends_at", quote.ends_at);
    view_set(total, "available", money_format(ctx->arena, credit.available, credit.currency));
    view_set_flag(total, "short", quote.due > 0 && quote.due > credit.available);
}

static void show_pricing(const CreateForm *form, View *view) {
    const Term *term = add_terms(form, field_add(form->request, view, "term", NULL));
    View *total = view_child(view, "total");
    view_set(total, "error", error_in_field(&form->request->ctx->error, "credit"));
    const Offer *offer = offer_chosen(form);
    if (offer && offer->reserved)
        view_set(total, "reserved", offer->reserved->name);
    else if (offer && form->wanted.workers >= 1 && form->wanted.workers <= WORKER_LIMIT)
        add_quote(form, total, offer->plan, term);
}

const CreateSection pricing_section = {read_pricing, show_pricing};
