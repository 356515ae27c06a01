#include "model/billing/invoice.h"

#include <string.h>

#define MONTH_OF_ENTRY "to_char(e.starts_at at time zone 'UTC', 'YYYY-MM')"
#define OF_PROJECT_NOW DB_INT(project_id), DB_TIME(ctx->now)

static const char *const KINDS[] = {"grant", "correction", "on-demand", "committed", "reservation"};

const char *ledger_kind_name(LedgerKind kind) {
    return KINDS[kind];
}

static const char *describe(Row row) {
    if (row_is_null(row, "meter_id"))
        return row_text(row, "note");
    const Term *term = term_of_months(row_int(row, "term_months"));
    const char *nodes =
        text_format(row.arena, "%s of %s at %s an hour each", text_count(row.arena, row_int(row, "nodes"), "node"),
                    row_text(row, "plan"), money_format(row.arena, row_int(row, "price"), NULL));
    return term ? text_format(row.arena, "%s: %s, less %d%%", term->label, nodes, term->savings) : nodes;
}

LedgerEntryList invoice_entries(Context *ctx, Id project_id, const Listing *listing, int64_t *total) {
    Rows rows = listing_query_counted(ctx, listing, "select count(*) from ledger_at($1, $2)",
                                      "select e.*, m.subject, m.nodes, m.price, m.term_months, p.name as plan"
                                      " from ledger_at($1, $2) e left join meters m on m.id = e.meter_id"
                                      " left join plans p on p.id = m.plan_id"
                                      " order by e.starts_at desc, e.meter_id desc nulls last, e.id desc",
                                      PARAMS(OF_PROJECT_NOW), total);
    LedgerEntryList entries = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &entries) = (LedgerEntry){
            .id = row_int(row, "id"),
            .kind = (LedgerKind)text_index(row_text(row, "kind"), KINDS, COUNT_OF(KINDS)),
            .subject = row_text(row, "subject"),
            .description = describe(row),
            .actor = row_text(row, "actor"),
            .amount = row_int(row, "amount"),
            .starts_at = row_time(row, "starts_at"),
            .ends_at = row_time(row, "ends_at"),
        };
    }
    return entries;
}

MonthTotalList invoice_months(Context *ctx, Id project_id) {
    Rows rows = db_query(ctx,
                         "select " MONTH_OF_ENTRY " as month, -sum(amount) as amount from ledger_at($1, $2) e"
                         " where meter_id is not null group by 1 order by 1 desc",
                         PARAMS(OF_PROJECT_NOW));
    MonthTotalList months = {0};
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &months) = (MonthTotal){row_text(row, "month"), row_int(row, "amount")};
    return months;
}

static bool check_month(Context *ctx, const char *month) {
    Time start = 0;
    return text_is_empty(month) ||
           (strlen(month) == strlen("YYYY-MM") &&
            clock_parse(text_format(ctx->arena, "%s-01T00:00:00", month), &start)) ||
           fail_field(ctx, "month", "A month is written like 2030-01");
}

ChargeList invoice_charges(Context *ctx, Id project_id, const char *month) {
    ChargeList charges = {0};
    if (!check_month(ctx, month))
        return charges;
    Rows rows = db_query(ctx,
                         "select " MONTH_OF_ENTRY " as month, m.subject, m.cluster_id, p.name as plan,"
                         "  bool_or(c.status = 'deleted' or r.released or r.ends_at <= $2) as deleted,"
                         "  -sum(amount) filter (where e.kind <> 'committed') as hourly_charges,"
                         "  -sum(amount) filter (where e.kind = 'committed') as term_charges"
                         " from ledger_at($1, $2) e join meters m on m.id = e.meter_id join plans p on p.id = m.plan_id"
                         " left join clusters c on c.id = m.cluster_id"
                         " left join private_clusters r on r.id = m.private_cluster_id"
                         " where $3 in ('', " MONTH_OF_ENTRY ")"
                         " group by 1, 2, 3, 4, m.private_cluster_id order by 1 desc, sum(amount), 2, 3",
                         PARAMS(OF_PROJECT_NOW, text_or(month, "")));
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &charges) = (Charge){
            .month = row_text(row, "month"),
            .name = row_text(row, "subject"),
            .plan = row_text(row, "plan"),
            .cluster_id = row_int(row, "cluster_id"),
            .deleted = row_bool(row, "deleted"),
            .hourly_charges = row_int(row, "hourly_charges"),
            .term_charges = row_int(row, "term_charges"),
        };
    }
    return charges;
}

CommitmentList invoice_commitments(Context *ctx, Id project_id) {
    Rows rows = db_query(ctx,
                         "select m.*, p.name as plan from meters m join plans p on p.id = m.plan_id"
                         " where project_id = $1 and posted_until is distinct from ends_at and kind = 'committed'"
                         " and confirmed and not stopped and ends_at > $2 order by ends_at, m.id",
                         PARAMS(OF_PROJECT_NOW));
    CommitmentList commitments = {0};
    FOR_EACH_ROW (row, rows) {
        *LIST_PUSH(ctx->arena, &commitments) = (Commitment){
            .cluster = row_text(row, "subject"),
            .plan = row_text(row, "plan"),
            .workers = row_int(row, "nodes"),
            .term = term_of_months(row_int(row, "term_months")),
            .prepaid = row_int(row, "prepaid"),
            .starts_at = row_time(row, "starts_at"),
            .ends_at = row_time(row, "ends_at"),
        };
    }
    return commitments;
}
