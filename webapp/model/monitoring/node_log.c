#include "model/monitoring/node_log.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#include "base/unicode.h"
#include "model/kit/name.h"
#include "model/kit/sealed.h"
#include "model/operations/operation.h"
#include "model/operations/output.h"

static const LogKind KINDS[] = {
    {"slurmctld", "Controller (slurmctld)", NODE_CONTROLLER, "/var/log/slurm/slurmctld.log"},
    {"slurmdbd", "Accounting (slurmdbd)", NODE_CONTROLLER, "/var/log/slurm/slurmdbd.log"},
    {"mariadb", "Accounting database (MariaDB)", NODE_CONTROLLER, "/var/log/drover/mariadb.log"},
    {"slurmd", "Worker (slurmd)", NODE_WORKER, "/var/log/slurm/slurmd.log"},
    {"sshd", "Logins (sshd)", NODE_LOGIN, "/var/log/drover/sshd.log"},
    {"munge", "Authentication (munge)", NODE_ANY, "/var/log/drover/munge.log"},
    {"provisioning", "Provisioning output", NODE_ANY, NULL},
};

#define LEFT_OUT "[Drover left out "
#define WITHHELD "[for admins]"
#define MATCHING_LINES " from log_lines where node_id = $1 and name = $2 and text ilike $3"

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
    FOR_EACH (kind, kinds) {
        choice->kind = *kind;
        if (text_is_empty(log) || text_equal(log, choice->kind->name))
            return true;
        text_list_add(ctx->arena, &names, choice->kind->name);
    }
    return fail_field(ctx, "log", "The logs here are: %s", text_join(ctx->arena, names, ", "));
}

LogLineList log_read(Context *ctx, const LogChoice *choice, Role reader, const Listing *listing, int64_t *total) {
    const Node *node = choice->node;
    if (!node || !choice->kind->path)
        return provisioning_log_read(ctx, choice->cluster_id, node ? node->name : NULL, reader, listing, total);
    Rows rows = listing_query_counted(
        ctx, listing, "select count(*)" MATCHING_LINES, "select *" MATCHING_LINES " order by number desc",
        PARAMS(DB_INT(node->id), choice->kind->name, db_containing(ctx->arena, listing->search)), total);
    LogLineList list = {0};
    for (size_t i = rows.count; i-- > 0;) {
        Row row = rows_at(rows, i);
        const char *whole = operation_shows_output(reader) ? sealed_to_text(ctx, row_text(row, "sealed_text")) : NULL;
        *LIST_PUSH(ctx->arena, &list) =
            (LogLine){row_time(row, "read_at"), node->name, text_or(whole, row_text(row, "text"))};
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
        "update step_outputs p set sealed_output = null from operations o"
        " where o.id = p.operation_id and o.finished_at < $1"
        " and (p.exit_code = 0 or o.id is distinct from (select max(id) from operations where cluster_id = o.cluster_id))"
        " and p.sealed_output is not null",
        PARAMS(oldest));
}

LogPlace log_place(Context *ctx, Id node_id, const LogKind *kind) {
    Row row;
    if (db_find(ctx, "select inode, position from node_logs where node_id = $1 and name = $2",
                PARAMS(DB_INT(node_id), kind->name), &row))
        return (LogPlace){row_text(row, "inode"), row_int(row, "position")};
    return (LogPlace){"0", 0};
}

static const char *as_line(Arena *arena, const char *start, size_t size) {
    size -= size && start[size - 1] == '\r';
    if (size <= LOG_LINE_LIMIT)
        return unicode_scrub(arena, (Bytes){start, size});
    return text_format(arena, "%s…", unicode_scrub(arena, (Bytes){start, LOG_LINE_LIMIT}));
}

// Gives the bytes used. A line that is still being written waits for the next read, unless it is too long already.
static size_t split_lines(Arena *arena, Bytes text, TextList *lines) {
    size_t used = 0;
    while (used < text.size) {
        const char *start = text.data + used;
        const char *end = memchr(start, '\n', text.size - used);
        size_t size = end ? (size_t)(end - start) : text.size - used;
        if (!end && size <= LOG_LINE_LIMIT)
            break;
        text_list_add(arena, lines, as_line(arena, start, size));
        used += size + (end != NULL);
    }
    return used;
}

static bool is_entry(const char *line) {
    return g_regex_match_simple("^\\[[0-9-]{10}T[0-9:]{8}\\.[0-9]{3}\\] ", line, 0, 0);
}

// What was skipped may hold the start of a script's output. slurmd follows that output with an entry about the failure.
static bool has_entry(TextList lines) {
    FOR_EACH_TEXT (line, lines)
        if (is_entry(line))
            return true;
    return false;
}

static bool ends_in_script_output(Context *ctx, Id node_id, const LogKind *kind) {
    return db_exists(ctx,
                     "select from log_lines l join node_logs using (node_id, name) where node_id = $1 and name = $2"
                     " and number = last_number and sealed_text is not null",
                     PARAMS(DB_INT(node_id), kind->name));
}

// slurmd logs what a failed prolog or epilog printed: from " output:" up to its next entry. This cuts that out of the
// lines, and gives each of those lines sealed, and NULL for the others. The lines may begin inside such output.
static TextList seal_script_output(Context *ctx, TextList lines, bool is_quoted) {
    TextList sealed = {0};
    for (size_t i = 0; i < lines.count; i++) {
        const char *line = lines.items[i];
        if (text_starts_with(line, LEFT_OUT)) {
            text_list_add(ctx->arena, &sealed, NULL);
            continue;
        }
        is_quoted = is_quoted && !is_entry(line);
        bool begins = !is_quoted && g_regex_match_simple("(rc:|signal )[0-9]+ output:", line, 0, 0);
        const char *quote = begins ? strstr(line, " output:") : NULL;
        is_quoted = is_quoted || quote;
        text_list_add(ctx->arena, &sealed, is_quoted ? sealed_from_text(ctx, line) : NULL);
        if (is_quoted)
            lines.items[i] =
                quote ? text_format(ctx->arena, "%.*s output: " WITHHELD, (int)(quote - line), line) : WITHHELD;
    }
    return sealed;
}

bool log_append(Context *ctx, Id node_id, const LogKind *kind, LogPlace start, int64_t skipped, Bytes text) {
    TextList lines = {0};
    if (skipped)
        text_list_format(ctx->arena, &lines, LEFT_OUT "%" PRId64 " bytes here; the node has them]", skipped);
    int64_t position = start.position + (int64_t)split_lines(ctx->arena, text, &lines);
    bool has_gap = skipped || lines.count > LOG_LINES_KEPT;
    if (lines.count > LOG_LINES_KEPT)
        lines = (TextList){.items = lines.items + lines.count - LOG_LINES_KEPT, .count = LOG_LINES_KEPT};
    TextList sealed = {0};
    if (lines.count && text_equal(kind->name, "slurmd"))
        sealed = seal_script_output(ctx, lines, has_gap ? has_entry(lines) : ends_in_script_output(ctx, node_id, kind));
    int64_t count = (int64_t)lines.count;

    db_begin(ctx);
    int64_t last = db_int(
        ctx,
        "insert into node_logs as old (node_id, name, inode, position, last_number) values ($1, $2, $3, $4, $5)"
        " on conflict (node_id, name) do update set inode = $3, position = $4, last_number = old.last_number + $5"
        " returning last_number",
        PARAMS(DB_INT(node_id), kind->name, start.inode, DB_INT(position), DB_INT(count)));
    db_run(ctx,
           "insert into log_lines (node_id, name, number, read_at, text, sealed_text)"
           " select $1, $2, $3 + number, $4, text, sealed"
           " from unnest($5::text[], $6::text[]) with ordinality line (text, sealed, number)",
           PARAMS(DB_INT(node_id), kind->name, DB_INT(last - count), DB_TIME(ctx->now), db_array(ctx->arena, lines),
                  db_array(ctx->arena, sealed)));
    db_run(ctx, "delete from log_lines where node_id = $1 and name = $2 and number <= $3",
           PARAMS(DB_INT(node_id), kind->name, DB_INT(last - LOG_LINES_KEPT)));
    return db_end(ctx);
}

bool log_note_read(Context *ctx, Id node_id, const char *fault) {
    return db_run(
        ctx,
        "insert into log_reads as old (node_id, succeeded_at, fault) values ($1, $2, $3) on conflict (node_id)"
        " do update set succeeded_at = coalesce($2, old.succeeded_at), fault = $3",
        PARAMS(DB_INT(node_id), DB_TIME(fault ? 0 : ctx->now), fault));
}
