#include "api/billing_input.h"
#include "api/clusters.h"
#include "api/reply.h"
#include "api/routes.h"
#include "http/listing_query.h"
#include "model/billing/credit.h"
#include "model/billing/invoice.h"
#include "model/clusters/cluster_commit.h"

static json_t *commitments_to_json(Context *ctx, Id project_id) {
    CommitmentList commitments = invoice_commitments(ctx, project_id);
    json_t *items = json_array();
    for (size_t i = 0; i < commitments.count; i++) {
        const Commitment *item = &commitments.items[i];
        json_array_append_new(items,
                              json_pack("{s:s, s:s, s:I, s:s, s:o, s:o, s:o}", "cluster", item->cluster, "plan",
                                        item->plan, "workers", (json_int_t)item->workers, "term", item->term->name,
                                        "prepaid", json_money(ctx->arena, item->prepaid), "starts_at",
                                        json_time(item->starts_at), "ends_at", json_time(item->ends_at)));
    }
    return items;
}

static json_t *billing_to_json(Context *ctx, Id project_id) {
    Credit credit = credit_of(ctx, project_id);
    json_t *object = json_object();
    json_object_set_new(object, "currency", json_text(credit.currency));
    json_object_set_new(object, "as_of", json_time(ctx->now));
    json_object_set_new(object, "balance", json_money(ctx->arena, credit.balance));
    json_object_set_new(object, "set_aside", json_money(ctx->arena, credit.set_aside));
    json_object_set_new(object, "available", json_money(ctx->arena, credit.available));
    json_object_set_new(object, "burn_rate", json_money(ctx->arena, credit.burn_rate));
    json_object_set_new(object, "hours_left",
                        credit.lasts_ms < 0 ? json_null() : json_integer(credit.lasts_ms / HOUR_MS));
    json_object_set_new(object, "warning", json_text(credit_warning(ctx->arena, &credit)));
    json_object_set_new(object, "commitments", commitments_to_json(ctx, project_id));
    return object;
}

static void get_billing(Request *request) {
    reply(request, 200, billing_to_json(request->ctx, request->project->id));
}

static void list_charges(Request *request) {
    Arena *arena = request->arena;
    ChargeList charges =
        invoice_charges(request->ctx, request->project->id, form_text(arena, &request->query, "month"));
    json_t *items = json_array();
    for (size_t i = 0; i < charges.count; i++) {
        const Charge *charge = &charges.items[i];
        json_array_append_new(
            items, json_pack("{s:s, s:s, s:s, s:s, s:b, s:o, s:o, s:o}", "month", charge->month, "name", charge->name,
                             "type", charge->cluster_id ? "cluster" : "private-cluster", "plan", charge->plan,
                             "deleted", charge->deleted, "hourly_charges", json_money(arena, charge->hourly_charges),
                             "term_charges", json_money(arena, charge->term_charges), "amount",
                             json_money(arena, charge->hourly_charges + charge->term_charges)));
    }
    reply_list(request, items);
}

static json_t *entry_to_json(Arena *arena, const LedgerEntry *entry) {
    return json_pack("{s:o, s:s, s:s?, s:s?, s:s?, s:o, s:o, s:o}", "id", json_int_or_null(entry->id), "kind",
                     ledger_kind_name(entry->kind), "subject", entry->subject, "description", entry->description,
                     "actor", entry->actor, "amount", json_money(arena, entry->amount), "starts_at",
                     json_time(entry->starts_at), "ends_at", json_time(entry->ends_at));
}

static void list_ledger(Request *request) {
    Listing listing;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    int64_t total = 0;
    LedgerEntryList entries = invoice_entries(request->ctx, request->project->id, &listing, &total);
    json_t *items = json_array();
    for (size_t i = 0; i < entries.count; i++)
        json_array_append_new(items, entry_to_json(request->arena, &entries.items[i]));
    reply_page(request, items, &listing, total);
}

static void commit_cluster(Request *request) {
    Input input = input_of(request);
    const char *term = input_decimal(&input, "term");
    if (input_finish(&input))
        api_reply_with_cluster(request, request->cluster->id,
                               cluster_commit(request->ctx, request->project, request->cluster, term));
}

static void grant_credit(Request *request) {
    Input input = input_of(request);
    const Project *project = input_project(&input, request->user);
    const char *amount = input_decimal(&input, "amount");
    const char *note = input_text(&input, "note");
    if (input_finish(&input) && project && credit_grant(request->ctx, project->id, amount, note))
        reply(request, 201, billing_to_json(request->ctx, project->id));
}

static void get_currency(Request *request) {
    reply(request, 200, json_pack("{s:s}", "currency", currency_get(request->ctx)));
}

static void set_currency(Request *request) {
    Input input = input_of(request);
    const char *currency = input_text(&input, "currency");
    if (input_finish(&input) && currency_set(request->ctx, currency))
        get_currency(request);
}

const Route api_billing_routes[] = {
    {"GET", PROJECT_API "/billing", get_billing, ACCESS_VIEWER, 0},
    {"GET", PROJECT_API "/billing/charges", list_charges, ACCESS_VIEWER, 0},
    {"GET", PROJECT_API "/billing/ledger", list_ledger, ACCESS_VIEWER, 0},
    {"POST", CLUSTER_API "/actions/commit", commit_cluster, ACCESS_ADMIN, 0},
    {"POST", API "/credit", grant_credit, ACCESS_OPERATOR, 0},
    {"GET", API "/currency", get_currency, ACCESS_SIGNED_IN, 0},
    {"PUT", API "/currency", set_currency, ACCESS_OPERATOR, 0},
    {0},
};
