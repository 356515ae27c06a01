#include "model/access/audit.h"

#include <string.h>

#include "db/db.h"
#include "model/operations/task_overdue.h"

static bool record(Context *ctx, Id project_id, const char *action, const char *subject, const char *detail,
                   const char *outcome) {
    const Actor *actor = &ctx->actor;
    return db_run(ctx,
                  "insert into audit_log (at, project_id, user_id, actor, action, subject, detail, address, request_id,"
                  " outcome) values ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10)",
                  PARAMS(DB_TIME(ctx->now), DB_ID(project_id), DB_ID(actor->user_id), text_or(actor->name, "Drover"),
                         action, subject, detail, actor->address, actor->request_id, outcome));
}

bool audit_record(Context *ctx, Id project_id, const char *action, const char *subject, const char *detail) {
    return record(ctx, project_id, action, subject, detail, NULL);
}

bool audit_record_done(Context *ctx, Id project_id, const char *action, const char *subject, const char *detail) {
    return record(ctx, project_id, action, subject, detail, "succeeded");
}

Id audit_await_operation(Context *ctx, Id operation_id) {
    return db_run(ctx, "select audit_note_work('operation', $1)", PARAMS(DB_INT(operation_id))) ? operation_id : 0;
}

#define IN_PROJECT " where ($1::bigint is null or project_id = $1)"
#define MATCHING                                                                                                       \
    " from audit_log a left join projects p on p.id = a.project_id" IN_PROJECT " and ($2::text is null or actor = $2)" \
    " and ($3::text is null or $3 in (action, split_part(action, '.', 1)))"                                            \
    " and ($4::timestamptz is null or at >= $4) and ($5::timestamptz is null or at <= $5)"                             \
    " and ($6::text is null or concat_ws(' ', case when $1 is null then p.name end, actor, action, subject, detail,"   \
    "  address, request_id, outcome_reason) ilike $6) and ($7::text is null or outcome = $7)"

static const char *read_bound(Context *ctx, const char *field, const char *text, const char *time_of_day) {
    if (text_is_empty(text))
        return NULL;
    bool is_day = strlen(text) == strlen("2026-01-31");
    Time time = 0;
    bool is_time = clock_parse(is_day ? text_format(ctx->arena, "%sT%sZ", text, time_of_day) : text, &time);
    const char *bound = clock_iso(ctx->arena, time > 0 ? time : 1);
    // A day that does not exist comes back as another.
    if (is_time && (!is_day || time <= 0 || text_starts_with(bound, text)))
        return bound;
    fail_field(ctx, field, "%s must be a day such as 2026-01-31, or a time such as 2026-01-31T09:00:00Z", field);
    return NULL;
}

AuditEntryList audit_log_list(Context *ctx, const AuditFilter *filter, const Listing *listing, int64_t *total) {
    DbParams params = PARAMS(
        DB_ID(filter->project_id), text_or(filter->actor, NULL), text_or(filter->action, NULL),
        read_bound(ctx, "from", filter->from, "00:00:00"), read_bound(ctx, "until", filter->until, "23:59:59.999"),
        listing->search ? db_containing(ctx->arena, listing->search) : NULL, text_or(filter->outcome, NULL));
    AuditEntryList entries = {0};
    *total = 0;
    if (!text_is_empty(filter->outcome) && !text_list_has(text_split(ctx->arena, AUDIT_OUTCOMES, '|'), filter->outcome))
        fail_field(ctx, "outcome", "outcome must be pending, succeeded, failed, cancelled or unknown");
    if (failed(ctx) || !task_fail_overdue(ctx))
        return entries;
    Rows rows = listing_query_counted(ctx, listing, "select count(*)" MATCHING,
                                      "select a.*, p.name as project" MATCHING " order by a.id desc", params, total);
    FOR_EACH_ROW (row, rows)
        *LIST_PUSH(ctx->arena, &entries) = (AuditEntry){.id = row_int(row, "id"),
                                                        .at = row_time(row, "at"),
                                                        .project = row_text(row, "project"),
                                                        .actor = row_text(row, "actor"),
                                                        .action = row_text(row, "action"),
                                                        .subject = row_text(row, "subject"),
                                                        .detail = row_text(row, "detail"),
                                                        .address = row_text(row, "address"),
                                                        .request_id = row_text(row, "request_id"),
                                                        .outcome = row_text(row, "outcome"),
                                                        .outcome_reason = row_text(row, "outcome_reason")};
    return entries;
}

TextList audit_log_actors(Context *ctx, Id project_id) {
    return db_texts(ctx, "select distinct actor from audit_log" IN_PROJECT " order by 1", PARAMS(DB_ID(project_id)));
}

TextList audit_log_kinds(Context *ctx, Id project_id) {
    return db_texts(ctx, "select distinct split_part(action, '.', 1) from audit_log" IN_PROJECT " order by 1",
                    PARAMS(DB_ID(project_id)));
}
