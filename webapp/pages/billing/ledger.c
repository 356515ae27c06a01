#include "model/billing/invoice.h"
#include "pages/billing/heading.h"
#include "pages/kit/table.h"
#include "pages/tables.h"

enum {
    PAGE_SIZE = 25
};

static const Column COLUMNS[] = {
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

static void show_ledger(Request *request) {
    Listing listing;
    if (!listing_from_query(request, PAGE_SIZE, &listing))
        return;
    int64_t total = 0;
    LedgerEntryList entries = invoice_entries(request->ctx, request->project->id, &listing, &total);
    if (table_redirect_past_end(request, &listing, total))
        return;
    View *view = billing_view(request, BILLING_LEDGER);
    for (size_t i = 0; i < entries.count; i++)
        add_entry(request->arena, view_append(view, "entries"), &entries.items[i]);
    table_add_columns(request, view, COLUMNS, COUNT_OF(COLUMNS), NULL);
    table_add_pager(request, view, &listing, total);
    frame_send(request, "console/billing/ledger.cs", view);
}

const Route billing_ledger_routes[] = {
    {"GET", PROJECT_PATH "/billing/ledger", show_ledger, ACCESS_VIEWER, 0},
    {0},
};
