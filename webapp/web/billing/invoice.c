// Usage & Billing: the heading that its tabs share, the charges and the ledger.
#include "web/billing/invoice.h"

#include "model/billing/credit.h"
#include "model/billing/invoice.h"
#include "web/billing/routes.h"
#include "web/kit/kit.h"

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
        view_set(tab, "url", url_in_project(request, "%s", TABS[i].path));
        view_set_flag(tab, "current", i == current);
    }
    if (request->project->role == ROLE_OPERATOR) {
        view_set(view, "grant_url", url_in_project(request, "/billing/credit"));
        view_set(view, "currency_url", url_in_project(request, "/billing/currency"));
    }
    return view;
}

static const Column COMMITMENT_COLUMNS[] = {
    {.label = "Cluster"}, {.label = "Term", .style = "secondary"}, {.label = "Workers", .style = "secondary"},
    {.label = "Ends At"}, {.label = "Charged", .style = "number"},
};

static const Column MONTH_COLUMNS[] = {{.label = "Month"}, {.label = "Total", .style = "number"}};

static const Column CHARGE_COLUMNS[] = {
    {.label = "Cluster"},
    {.label = "Plan", .style = "secondary"},
    {.label = "By the Hour", .style = "number secondary"},
    {.label = "Terms", .style = "number secondary"},
    {.label = "Total", .style = "number"},
};

static const char *details_url(Request *request, const char *cluster) {
    return cluster_url(request->arena, request->project, &(Cluster){.name = cluster}, "/details");
}

static void add_commitments(Request *request, View *view) {
    CommitmentList commitments = invoice_commitments(request->ctx, request->project->id);
    table_add_columns(request, view, COMMITMENT_COLUMNS, COUNT_OF(COMMITMENT_COLUMNS), NULL);
    FOR_EACH (commitment, commitments) {
        View *row = view_append(view, "rows");
        view_set(row, "cluster", commitment->cluster);
        view_set(row, "url", details_url(request, commitment->cluster));
        view_set(row, "term", commitment->term->label);
        view_set_int(row, "workers", commitment->workers);
        view_set(row, "plan", commitment->plan);
        view_set_time(row, "ends_at", commitment->ends_at);
        view_set(row, "prepaid", money_format(request->arena, commitment->prepaid, NULL));
    }
}

// Gives the month to show: the one asked for, or else the newest.
static const char *add_months(Request *request, View *view) {
    MonthTotalList months = invoice_months(request->ctx, request->project->id);
    const char *shown =
        text_or(form_text(request->arena, &request->query, "month"), months.count ? months.items[0].month : NULL);
    table_add_columns(request, view, MONTH_COLUMNS, COUNT_OF(MONTH_COLUMNS), NULL);
    FOR_EACH (month, months) {
        View *row = view_append(view, "rows");
        view_set(row, "month", month->month);
        view_set(row, "url", url_with(request->arena, request->path, &request->query, "month", month->month));
        view_set(row, "amount", money_format(request->arena, month->amount, NULL));
        view_set_flag(row, "current", text_equal(month->month, shown));
    }
    return shown;
}

static void add_charge(Request *request, View *row, const Charge *charge) {
    Arena *arena = request->arena;
    view_set(row, "name", charge->name);
    view_set(row, "plan", charge->plan);
    view_set_flag(row, "reservation", !charge->cluster_id);
    if (charge->deleted)
        view_set(row, "gone", charge->cluster_id ? "deleted" : "ended");
    else if (charge->cluster_id)
        view_set(row, "url", details_url(request, charge->name));
    view_set(row, "hourly", charge->hourly_charges ? money_format(arena, charge->hourly_charges, NULL) : NULL);
    view_set(row, "terms", charge->term_charges ? money_format(arena, charge->term_charges, NULL) : NULL);
    view_set(row, "amount", money_format(arena, charge->hourly_charges + charge->term_charges, NULL));
}

void page_show_charges(Request *request) {
    View *view = billing_view(request, BILLING_CHARGES);
    add_commitments(request, view_child(view, "commitments"));
    const char *month = add_months(request, view_child(view, "months"));
    ChargeList charges = invoice_charges(request->ctx, request->project->id, month);
    if (failed(request->ctx))
        return;
    View *table = view_child(view, "charges");
    view_set(table, "month", month);
    table_add_columns(request, table, CHARGE_COLUMNS, COUNT_OF(CHARGE_COLUMNS), NULL);
    FOR_EACH (charge, charges)
        add_charge(request, view_append(table, "rows"), charge);
    frame_send(request, "console/billing/charges.cs", view);
}

enum {
    PAGE_SIZE = 25
};

static const Column LEDGER_COLUMNS[] = {
    {.label = "Entry"},
    {.label = "From"},
    {.label = "Until", .style = "secondary"},
    {.label = "Description", .style = "secondary"},
    {.label = "Amount", .style = "number"},
};

static const char *const KIND_LABELS[] = {
    [LEDGER_GRANT] = "Credit granted", [LEDGER_CORRECTION] = "Correction",       [LEDGER_ON_DEMAND] = "On-Demand",
    [LEDGER_COMMITTED] = "Committed",  [LEDGER_RESERVATION] = "Private Cluster",
};

static void add_entry(Arena *arena, View *row, const LedgerEntry *entry) {
    view_set(row, "kind", KIND_LABELS[entry->kind]);
    view_set(row, "subject", entry->subject);
    view_set(row, "description", entry->description);
    view_set(row, "actor", entry->actor);
    view_set_flag(row, "accruing", !entry->id);
    view_set_flag(row, "credit", entry->amount > 0);
    view_set(row, "amount", money_format(arena, entry->amount, NULL));
    view_set_time(row, "starts_at", entry->starts_at);
    view_set_time(row, "ends_at", entry->ends_at);
}

void page_show_ledger(Request *request) {
    Listing listing;
    if (!listing_from_query(request, PAGE_SIZE, &listing))
        return;
    int64_t total = 0;
    LedgerEntryList entries = invoice_entries(request->ctx, request->project->id, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    View *view = billing_view(request, BILLING_LEDGER);
    FOR_EACH (entry, entries)
        add_entry(request->arena, view_append(view, "entries"), entry);
    table_add_columns(request, view, LEDGER_COLUMNS, COUNT_OF(LEDGER_COLUMNS), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/billing/ledger.cs", view);
}
