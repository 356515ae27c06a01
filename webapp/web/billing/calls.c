// The JSON calls. routes.c says what each takes and answers.
#include "model/billing/credit.h"
#include "model/billing/invoice.h"
#include "model/kit/name.h"
#include "web/billing/fields.h"
#include "web/billing/routes.h"
#include "web/kit/kit.h"

enum {
    JOBS_LISTED = 100
};

// The project that an operator's call names. An unknown one fails the field "project".
static const Project *project_named(Request *request, const char *name) {
    ProjectList projects = project_list(request->ctx, request->user);
    FOR_EACH (project, projects)
        if (text_equal(project->name, name))
            return project;
    if (text_is_empty(name))
        fail_field(request->ctx, "project", "Project is required");
    else
        fail_field(request->ctx, "project", "There is no project named %s", name_quote(request->arena, name));
    return NULL;
}

static void reply_with_credit(Request *request, Id project_id) {
    Credit credit = credit_of(request->ctx, project_id);
    CommitmentList commitments = invoice_commitments(request->ctx, project_id);
    json_t *body = ANSWER_OF(request, &credit);
    JSON_SET(body, "{so}", "commitments", JSON_OF_LIST(request, &COMMITMENT_ANSWER, commitments));
    reply(request, body);
}

void call_get_billing(Request *request) {
    reply_with_credit(request, request->project->id);
}

void call_list_charges(Request *request) {
    OneText month = {0};
    query_read(request, &MONTH_QUERY, &month);
    ChargeList charges = invoice_charges(request->ctx, request->project->id, month.text);
    REPLY_LIST(request, charges);
}

void call_list_ledger(Request *request) {
    Listing listing;
    int64_t total = 0;
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    LedgerEntryList entries = invoice_entries(request->ctx, request->project->id, &listing, &total);
    REPLY_PAGE(request, entries, &listing, total, NULL);
}

void call_grant_credit(Request *request) {
    GrantRequest wanted = {0};
    bool is_read = input_read(request, &GRANT_INPUT, &wanted);
    const Project *project = project_named(request, wanted.project);
    if (is_read && project && credit_grant(request->ctx, project->id, wanted.amount, wanted.note))
        reply_with_credit(request, project->id);
}

void call_get_currency(Request *request) {
    OneText currency = {currency_get(request->ctx)};
    REPLY(request, &currency);
}

void call_set_currency(Request *request) {
    OneText currency = {0};
    if (input_read(request, &CURRENCY_INPUT, &currency) && currency_set(request->ctx, currency.text))
        call_get_currency(request);
}

void call_list_private_clusters(Request *request) {
    PrivateClusterList list = private_cluster_list(request->ctx, request->project->id);
    REPLY_LIST(request, list);
}

void call_reserve_private_cluster(Request *request) {
    ReservationRequest reservation = {0};
    bool is_read = input_read(request, &RESERVATION_INPUT, &reservation);
    const Project *project = project_named(request, reservation.project);
    if (is_read && project)
        REPLY(request, private_cluster_reserve(request->ctx, project->id, &reservation.wanted));
}

void call_change_private_cluster(Request *request) {
    const PrivateCluster *reserved = private_cluster_get(request->ctx, request_id_parameter(request, "id"));
    if (!reserved)
        return;
    PrivateClusterRequest wanted = {.nodes = reserved->nodes, .ends_at = clock_iso(request->arena, reserved->ends_at)};
    if (input_read(request, &RESIZE_INPUT, &wanted))
        REPLY(request, private_cluster_change(request->ctx, reserved->id, &wanted));
}

void call_end_private_cluster(Request *request) {
    reply_done(request, private_cluster_end(request->ctx, request_id_parameter(request, "id")));
}

void call_list_usage(Request *request) {
    UsageQuery query;
    if (!usage_query_of(request, &query))
        return;
    UsageRowList rows = usage_rows(request->ctx, request->project->id, &query);
    REPLY_LIST(request, rows);
}

void call_export_usage(Request *request) {
    UsageQuery query;
    if (usage_query_of(request, &query))
        respond(request, 200, "text/csv; charset=utf-8",
                bytes_of(usage_csv(request->ctx, &query, usage_rows(request->ctx, request->project->id, &query))));
}

void call_list_wasteful_jobs(Request *request) {
    UsageQuery query;
    if (!usage_query_of(request, &query))
        return;
    WastefulJobList jobs = usage_wasteful_jobs(request->ctx, request->project->id, &query, JOBS_LISTED);
    REPLY_LIST(request, jobs);
}
