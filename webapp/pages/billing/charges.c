#include "http/url.h"
#include "model/billing/invoice.h"
#include "pages/billing/heading.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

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
    for (size_t i = 0; i < commitments.count; i++) {
        const Commitment *commitment = &commitments.items[i];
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
    for (size_t i = 0; i < months.count; i++) {
        const MonthTotal *month = &months.items[i];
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

static void show_charges(Request *request) {
    View *view = billing_view(request, BILLING_CHARGES);
    add_commitments(request, view_child(view, "commitments"));
    const char *month = add_months(request, view_child(view, "months"));
    ChargeList charges = invoice_charges(request->ctx, request->project->id, month);
    if (failed(request->ctx))
        return;
    View *table = view_child(view, "charges");
    view_set(table, "month", month);
    table_add_columns(request, table, CHARGE_COLUMNS, COUNT_OF(CHARGE_COLUMNS), NULL);
    for (size_t i = 0; i < charges.count; i++)
        add_charge(request, view_append(table, "rows"), &charges.items[i]);
    frame_send(request, "console/billing/charges.cs", view);
}

const Route billing_charges_routes[] = {
    {"GET", PROJECT_PATH "/billing", show_charges, ACCESS_VIEWER, 0},
    {0},
};
