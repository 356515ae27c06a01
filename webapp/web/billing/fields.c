#include "web/billing/fields.h"

#include "model/billing/credit.h"
#include "model/billing/invoice.h"
#include "model/kit/name.h"
#include "web/kit/kit.h"

#define DECIMAL "A decimal of up to 40 characters, best as a string. A price has at most 4 decimals, an amount 2."

static const Field GRANT_INPUT_FIELDS[] = {
    {"amount", IN(GrantRequest, amount), .flags = FIELD_REQUIRED | FIELD_OR_NUMBER, .about = DECIMAL},
    {"note", IN(GrantRequest, note), .most = CREDIT_NOTE_LIMIT, .label = "Note",
     .about = "Up to 200 characters, shown in the ledger. A correction needs one."},
    {"project", IN(GrantRequest, project), .flags = FIELD_REQUIRED},
    {0},
};
const Shape GRANT_INPUT = {INPUT(NULL, GrantRequest), .fields = GRANT_INPUT_FIELDS};

const Shape CURRENCY_INPUT = ONE_TEXT("currency", .flags = FIELD_REQUIRED, .least = 3, .most = 3);

static const Field RESIZE_INPUT_FIELDS[] = {
    {"nodes", IN(PrivateClusterRequest, nodes), .least = 1, .most = PRIVATE_NODE_LIMIT},
    {"hourly_price", IN(PrivateClusterRequest, hourly_price), .flags = FIELD_OR_NUMBER, .about = DECIMAL},
    {"ends_at", IN(PrivateClusterRequest, ends_at), .flags = FIELD_NULLABLE,
     .about = "A day (its start, in UTC) or an RFC 3339 time. Null is no end."},
    {0},
};
const Shape RESIZE_INPUT = {INPUT(NULL, PrivateClusterRequest), .fields = RESIZE_INPUT_FIELDS};

static const Field RESERVATION_INPUT_FIELDS[] = {
    {"project", IN(ReservationRequest, project), .flags = FIELD_REQUIRED},
    {"name", IN(ReservationRequest, wanted.name), .flags = FIELD_REQUIRED, .most = NAME_LIMIT},
    {"plan", IN(ReservationRequest, wanted.plan), .flags = FIELD_REQUIRED},
    {AS(FIELD_PART, ReservationRequest, wanted), .shape = &RESIZE_INPUT},
    {0},
};
const Shape RESERVATION_INPUT = {INPUT(NULL, ReservationRequest), .about = "It needs `nodes` too.",
                                 .fields = RESERVATION_INPUT_FIELDS};

const Shape MONTH_QUERY = ONE_TEXT("month", .about = "One month of UTC, such as 2030-01. Without it, all time.");

static const Field USAGE_QUERY_FIELDS[] = {
    {"by", IN(UsageRequest, by), .choices = "cluster|group|member|month", .usual = "cluster"},
    {"month", IN(UsageRequest, month), .about = "One month of UTC, such as 2030-01. Without it, all time."},
    {0},
};
const Shape USAGE_QUERY = {INPUT(NULL, UsageRequest), .fields = USAGE_QUERY_FIELDS};

bool usage_query_of(Request *request, UsageQuery *query) {
    UsageRequest wanted = {0};
    query_read(request, &USAGE_QUERY, &wanted);
    return usage_query(request->ctx, wanted.by, wanted.month, query);
}

static void complete_commitment(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "term", ((const Commitment *)item)->term->name);
}

static const Field COMMITMENT_ANSWER_FIELDS[] = {
    {"cluster", IN(Commitment, cluster)},
    {"plan", IN(Commitment, plan)},
    {"workers", IN(Commitment, workers)},
    {"term", COMPUTED(FIELD_TEXT)},
    {"prepaid", AS(FIELD_MONEY, Commitment, prepaid)},
    {"starts_at", AS(FIELD_TIME, Commitment, starts_at)},
    {"ends_at", AS(FIELD_TIME, Commitment, ends_at)},
    {0},
};
const Shape COMMITMENT_ANSWER = {ANSWER("Commitment", Commitment), .complete = complete_commitment,
                                 .fields = COMMITMENT_ANSWER_FIELDS};

static void complete_credit(Request *request, const void *item, json_t *answer) {
    const Credit *credit = item;
    JSON_SET(answer, "{so so ss?}", "as_of", json_time(request->ctx->now), "hours_left",
             credit->lasts_ms < 0 ? json_null() : json_integer(credit->lasts_ms / HOUR_MS), "warning",
             credit_warning(request->arena, credit));
}

static const Field CREDIT_ANSWER_FIELDS[] = {
    {"currency", IN(Credit, currency)},
    {"as_of", COMPUTED(FIELD_TIME)},
    {"balance", AS(FIELD_MONEY, Credit, balance)},
    {"set_aside", AS(FIELD_MONEY, Credit, set_aside)},
    {"available", AS(FIELD_MONEY, Credit, available)},
    {"burn_rate", AS(FIELD_MONEY, Credit, burn_rate)},
    {"hours_left", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE,
     .about = "Null where nothing is charged by the hour."},
    {"warning", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE},
    {"commitments", COMPUTED(FIELD_OBJECTS), .shape = &COMMITMENT_ANSWER},
    {0},
};
const Shape CREDIT_ANSWER = {ANSWER("Billing", Credit), .complete = complete_credit, .fields = CREDIT_ANSWER_FIELDS};

static void complete_charge(Request *request, const void *item, json_t *answer) {
    const Charge *charge = item;
    JSON_SET(answer, "{ss so}", "type", charge->cluster_id ? "cluster" : "private-cluster", "amount",
             json_money(request->arena, charge->hourly_charges + charge->term_charges));
}

static const Field CHARGE_ANSWER_FIELDS[] = {
    {"month", IN(Charge, month)},
    {"name", IN(Charge, name)},
    {"type", COMPUTED(FIELD_TEXT), .choices = "cluster|private-cluster"},
    {"plan", IN(Charge, plan)},
    {"deleted", IN(Charge, deleted)},
    {"hourly_charges", AS(FIELD_MONEY, Charge, hourly_charges)},
    {"term_charges", AS(FIELD_MONEY, Charge, term_charges)},
    {"amount", COMPUTED(FIELD_MONEY)},
    {0},
};
const Shape CHARGE_ANSWER = {ANSWER("Charge", Charge), .complete = complete_charge, .fields = CHARGE_ANSWER_FIELDS};

static void complete_ledger_entry(Request *request, const void *item, json_t *answer) {
    (void)request;
    JSON_SET(answer, "{ss}", "kind", ledger_kind_name(((const LedgerEntry *)item)->kind));
}

static const Field LEDGER_ENTRY_ANSWER_FIELDS[] = {
    {"id", IN(LedgerEntry, id), .flags = FIELD_NULL_IF_ZERO, .about = "Null for a charge that is not posted yet."},
    {"kind", COMPUTED(FIELD_TEXT), .choices = "grant|correction|on-demand|committed|reservation"},
    {"subject", IN(LedgerEntry, subject), .flags = FIELD_NULLABLE},
    {"description", IN(LedgerEntry, description), .flags = FIELD_NULLABLE},
    {"actor", IN(LedgerEntry, actor), .flags = FIELD_NULLABLE},
    {"amount", AS(FIELD_MONEY, LedgerEntry, amount)},
    {"starts_at", AS(FIELD_TIME, LedgerEntry, starts_at)},
    {"ends_at", AS(FIELD_TIME, LedgerEntry, ends_at)},
    {0},
};
const Shape LEDGER_ENTRY_ANSWER = {ANSWER("LedgerEntry", LedgerEntry), .complete = complete_ledger_entry,
                                   .fields = LEDGER_ENTRY_ANSWER_FIELDS};

static const Field CURRENCY_ANSWER_FIELDS[] = {
    {"currency", IN(OneText, text)},
    {0},
};
const Shape CURRENCY_ANSWER = {ANSWER("Currency", OneText), .fields = CURRENCY_ANSWER_FIELDS};

static const Field PRIVATE_CLUSTER_ANSWER_FIELDS[] = {
    {"id", IN(PrivateCluster, id)},
    {"name", IN(PrivateCluster, name)},
    {"plan", IN(PrivateCluster, plan)},
    {"simulated", IN(PrivateCluster, simulated)},
    {"nodes", IN(PrivateCluster, nodes)},
    {"used_nodes", IN(PrivateCluster, used_nodes)},
    {"free_nodes", IN(PrivateCluster, free_nodes)},
    {"hourly_price", AS(FIELD_MONEY, PrivateCluster, node_hourly)},
    {"hourly_total", AS(FIELD_MONEY, PrivateCluster, hourly)},
    {"created_at", AS(FIELD_TIME, PrivateCluster, created_at)},
    {"ends_at", AS(FIELD_TIME, PrivateCluster, ends_at)},
    {"clusters", IN(PrivateCluster, clusters)},
    {0},
};
const Shape PRIVATE_CLUSTER_ANSWER = {ANSWER("PrivateCluster", PrivateCluster),
                                      .fields = PRIVATE_CLUSTER_ANSWER_FIELDS};

static void complete_gpu_hours(Request *request, const void *item, json_t *answer) {
    (void)request;
    const GpuHours *hours = item;
    if (hours->measured > 0 && hours->busy >= 0)
        JSON_SET(answer, "{sf}", "gpu_hours_busy", hours->busy);
}

static const Field GPU_HOURS_ANSWER_FIELDS[] = {
    {"gpu_hours_allocated", IN(GpuHours, allocated)},
    {"gpu_hours_measured", IN(GpuHours, measured),
     .about = "The part of the allocated hours for which there are readings."},
    {"gpu_hours_busy", COMPUTED(FIELD_REAL), .flags = FIELD_NULLABLE,
     .about = "Of the measured hours, weighted by utilisation."},
    {0},
};
static const Shape GPU_HOURS_ANSWER = {ANSWER(NULL, GpuHours), .complete = complete_gpu_hours,
                                       .fields = GPU_HOURS_ANSWER_FIELDS};

static const Field USAGE_ANSWER_FIELDS[] = {
    {AS(FIELD_PART, UsageRow, hours), .shape = &GPU_HOURS_ANSWER},
    {"simulated_gpus", IN(UsageRow, simulated)},
    {"name", IN(UsageRow, name)},
    {"gpu_hours_available", IN(UsageRow, available), .flags = FIELD_NULL_IF_NEGATIVE},
    {"idle_share", IN(UsageRow, idle_share), .flags = FIELD_NULL_IF_NEGATIVE,
     .about = "Of the available hours, from 0 to 1."},
    {"cost", AS(FIELD_MONEY, UsageRow, cost), .flags = FIELD_NULL_IF_NEGATIVE},
    {0},
};
const Shape USAGE_ANSWER = {ANSWER("Usage", UsageRow), .fields = USAGE_ANSWER_FIELDS};

static const Field WASTEFUL_JOB_ANSWER_FIELDS[] = {
    {AS(FIELD_PART, WastefulJob, hours), .shape = &GPU_HOURS_ANSWER},
    {"simulated_gpus", IN(WastefulJob, simulated)},
    {"cluster", IN(WastefulJob, cluster)},
    {"id", IN(WastefulJob, job_id)},
    {"name", IN(WastefulJob, name)},
    {"user", IN(WastefulJob, user)},
    {"gpus", IN(WastefulJob, gpus)},
    {"submitted_at", AS(FIELD_TIME, WastefulJob, submitted_at)},
    {0},
};
const Shape WASTEFUL_JOB_ANSWER = {ANSWER("WastefulJob", WastefulJob), .fields = WASTEFUL_JOB_ANSWER_FIELDS};
