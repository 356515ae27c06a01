#include "model/monitoring/provisioning_log.h"

#include <string.h>

#include "model/kit/sealed.h"
#include "model/operations/operation.h"
#include "model/operations/output.h"

static const char SCRIPTS_NEWEST_FIRST[] =
    "select p.finished_at, nullif(p.node, '') as node, case when $3 then p.sealed_output end as sealed_output,"
    "  format('== %s: %s: %s%s', o.title, s.title,"
    "   case p.exit_code when 0 then 'done' else coalesce('failed with exit code ' || p.exit_code, 'stopped') end,"
    "   case when not $3 and p.sealed_output is not null then ' [output for admins]' end) as heading"
    " from operations o join operation_steps s on s.operation_id = o.id"
    " join step_outputs p on p.operation_id = o.id and p.position = s.position"
    " where o.cluster_id = $1 and ($2::text is null or p.node = $2)"
    " order by o.id desc, s.position desc, p.finished_at desc, p.node desc";

static TextList lines_of(Context *ctx, Row script) {
    const char *output = sealed_to_text(ctx, row_text(script, "sealed_output"));
    TextList lines = text_split(
        ctx->arena, text_format(ctx->arena, "%s\n%s", row_text(script, "heading"), text_or(output, "")), '\n');
    while (lines.count && text_is_empty(lines.items[lines.count - 1]))
        lines.count--;
    return lines;
}

// Postgres cannot read sealed text, so this searches and counts. Only the lines of the page outlive their script's
// turn.
static void add_matches(Context *ctx, Row script, const Listing *listing, int64_t *total, LogLineList *newest_first) {
    Context *own = context_new(ctx->settings, ctx->db);
    TextList lines = lines_of(own, script);
    for (size_t i = lines.count; i-- > 0;) {
        if (listing->search && !strcasestr(lines.items[i], listing->search))
            continue;
        int64_t place = (*total)++ - listing->offset;
        if (place >= 0 && (!listing->limit || place < listing->limit))
            *LIST_PUSH(ctx->arena, newest_first) = (LogLine){row_time(script, "finished_at"), row_text(script, "node"),
                                                             text_copy(ctx->arena, lines.items[i])};
    }
    if (failed(own))
        fail(ctx, own->error.kind, "%s", own->error.message);
    context_free(own);
}

LogLineList provisioning_log_read(Context *ctx, Id cluster_id, const char *node, Role reader, const Listing *listing,
                                  int64_t *total) {
    Rows scripts =
        db_query(ctx, SCRIPTS_NEWEST_FIRST, PARAMS(DB_INT(cluster_id), node, DB_BOOL(operation_shows_output(reader))));
    LogLineList newest_first = {0};
    *total = 0;
    FOR_EACH_ROW (script, scripts)
        add_matches(ctx, script, listing, total, &newest_first);
    LogLineList lines = {0};
    for (size_t i = newest_first.count; i-- > 0;)
        *LIST_PUSH(ctx->arena, &lines) = newest_first.items[i];
    return lines;
}
