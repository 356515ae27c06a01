#include "pages/billing/heading.h"

#include "model/billing/credit.h"

enum {
    YEAR_DAYS = 365
};

static const struct {
    const char *label;
    const char *path;
} TABS[] = {
    [BILLING_CHARGES] = {"Charges", "/billing"},
    [BILLING_USAGE] = {"GPU Usage", "/billing/usage"},
    [BILLING_LEDGER] = {"Ledger", "/billing/ledger"},
};

static const char *lasts(Arena *arena, int64_t milliseconds) {
    if (milliseconds <= 0)
        return milliseconds ? NULL : "Used up";
    return milliseconds > (int64_t)YEAR_DAYS * DAY_MS ? "Over a year" : clock_duration(arena, milliseconds);
}

static void add_credit(Context *ctx, View *view, Id project_id) {
    Credit credit = credit_of(ctx, project_id);
    view_set(view, "currency", credit.currency);
    view_set(view, "balance", money_format(ctx->arena, credit.balance, NULL));
    view_set(view, "available", money_format(ctx->arena, credit.available, NULL));
    view_set(view, "set_aside", money_format(ctx->arena, credit.set_aside, credit.currency));
    view_set(view, "burn_rate", money_format(ctx->arena, credit.burn_rate, NULL));
    view_set(view, "daily",
             money_format(ctx->arena, money_scale(credit.burn_rate, DAY_MS, HOUR_MS, MONEY_CENT), credit.currency));
    view_set(view, "lasts", lasts(ctx->arena, credit.lasts_ms));
    view_set(view, "warning", credit_warning(ctx->arena, &credit));
    view_set_time(view, "as_of", ctx->now);
}

View *billing_view(Request *request, BillingTab current) {
    View *view = frame_view(request, NAV_BILLING);
    add_credit(request->ctx, view_child(view, "credit"), request->project->id);
    for (size_t i = 0; i < COUNT_OF(TABS); i++) {
        View *tab = view_append(view, "tabs");
        view_set(tab, "label", TABS[i].label);
        view_set(tab, "url", project_url(request->arena, request->project, TABS[i].path));
        view_set_flag(tab, "current", i == current);
    }
    if (request->project->role == ROLE_OPERATOR) {
        view_set(view, "grant_url", project_url(request->arena, request->project, "/billing/credit"));
        view_set(view, "currency_url", project_url(request->arena, request->project, "/billing/currency"));
    }
    return view;
}
