#include "model/node_log.h"

#include "model/name.h"

static const LogKind KINDS[] = {
    {"slurmctld", "Controller (slurmctld)", NODE_CONTROLLER, "/var/log/slurm/slurmctld.log"},
    {"slurmdbd", "Accounting (slurmdbd)", NODE_CONTROLLER, "/var/log/slurm/slurmdbd.log"},
    {"mariadb", "Accounting database (MariaDB)", NODE_CONTROLLER, "/var/log/drover/mariadb.log"},
    {"slurmd", "Worker (slurmd)", NODE_WORKER, "/var/log/slurm/slurmd.log"},
    {"sshd", "Logins (sshd)", NODE_LOGIN, "/var/log/drover/sshd.log"},
    {"munge", "Authentication (munge)", NODE_ANY, "/var/log/drover/munge.log"},
    {"provisioning", "Provisioning output", NODE_ANY, NULL},
};

// Both take a place ($1), a name ($2) and a pattern ($3), and number their lines in order.
static const char COLLECTED_LINES[] = "select number, read_at as at, null as node, text from log_lines"
                                      " where node_id = $1 and name = $2 and text ilike $3";

static const char PRINTED_LINES[] =
    "select row_number() over (order by o.id, s.position, p.finished_at, p.node, line.number) as number,"
    "  p.finished_at as at, nullif(p.node, '') as node, line.text"
    " from operations o join operation_steps s on s.operation_id = o.id"
    " join step_outputs p on p.operation_id = o.id and p.position = s.position,"
    " string_to_table(concat_ws(e'\\n', format('== %s: %s: %s', o.title, s.title,"
    "   case p.exit_code when 0 then 'done' else coalesce('failed with exit code ' || p.exit_code, 'stopped') end),"
    "   nullif(rtrim(p.output, e'\\n'), '')), e'\\n') with ordinality line (text, number)"
    " where o.cluster_id = $1 and ($2::text is null or p.node = $2) and line.text ilike $3";

LogKindList log_kinds_of(Arena *arena, const Node *node) {
    LogKindList kinds = {0};
    for (size_t i = 0; i < COUNT_OF(KINDS); i++)
        if (node ? KINDS[i].roles & node->roles : !KINDS[i].path)
            *LIST_PUSH(arena, &kinds) = &KINDS[i];
    return kinds;
}

bool log_choose(Context *ctx, Id cluster_id, NodeList nodes, const char *node, const char *log, LogChoice *choice) {
    *choice = (LogChoice){.cluster_id = cluster_id};
    for (size_t i = 0; i < nodes.count; i++)
        if (text_equal(nodes.items[i].name, node))
            choice->node = &nodes.items[i];
    if (!choice->node && !text_is_empty(node))
        return fail_field(ctx, "node", "This cluster has no node named %s", name_quote(ctx->arena, node));
    LogKindList kinds = log_kinds_of(ctx->arena, choice->node);
    TextList names = {0};
    for (size_t i = 0; i < kinds.count; i++) {
        choice->kind = kinds.items[i];
        if (text_is_empty(log) || text_equal(log, choice->kind->name))
            return true;
        text_list_add(ctx->arena, &names, choice->kind->name);
    }
    return fail_field(ctx, "log", "The logs here are: %s", text_join(ctx->arena, names, ", "));
}

LogLineList log_read(Context *ctx, const LogChoice *choice, const Listing *listing, int64_t *total) {
    const Node *node = choice->node;
    bool collected = node && choice->kind->path;
    const char *lines = collected ? COLLECTED_LINES : PRINTED_LINES;
    const char *node_name = node ? node->name : NULL;
    DbParams params = PARAMS(DB_INT(collected ? node->id : choice->cluster_id),
                             collected ? choice->kind->name : node_name, db_containing(ctx->arena, listing->search));
    Rows rows = listing_query_counted(ctx, listing, text_format(ctx->arena, "select count(*) from (%s) lines", lines),
                                      text_format(ctx->arena, "%s order by 1 desc", lines), params, total);
    LogLineList list = {0};
    for (size_t i = rows.count; i-- > 0;) {
        Row row = rows_at(rows, i);
        *LIST_PUSH(ctx->arena, &list) =
            (LogLine){row_time(row, "at"), text_or(row_text(row, "node"), node_name), row_text(row, "text")};
    }
    return list;
}

LogFreshness log_freshness(Context *ctx, const LogChoice *choice) {
    Row row;
    if (!choice->node || !choice->kind->path)
        return (LogFreshness){.read_at = ctx->now};
    if (!db_find(ctx, "select succeeded_at, fault from log_reads where node_id = $1", PARAMS(DB_INT(choice->node->id)),
                 &row))
        return (LogFreshness){0};
    return (LogFreshness){row_time(row, "succeeded_at"), row_text(row, "fault")};
}

bool log_sweep(Context *ctx) {
    const char *oldest = DB_TIME(ctx->now - (Time)LOG_DAYS_KEPT * DAY_MS);
    db_run(ctx, "delete from log_lines where read_at < $1", PARAMS(oldest));
    // What a failed step printed stays for as long as it is the last word on its cluster.
    return db_run(
        ctx,
        "update step_outputs p set output = '' from operations o where o.id = p.operation_id and o.finished_at < $1"
        " and (p.exit_code = 0 or o.id <> (select max(id) from operations where cluster_id = o.cluster_id))"
        " and p.output <> ''",
        PARAMS(oldest));
}
