#include "slurm/report.h"

#include <string.h>

#include "base/unicode.h"

enum {
    LINES_MOST = 50000,
    FIELDS_MOST = 48,
    FIELD_BYTES = 16 * 1024,
    NODES_MOST = 1024,
    PARTITIONS_MOST = 256,
    RESERVATIONS_MOST = 4096,
    LIMITS_MOST = 20000,
    WEIGHT_MOST = 10 * 1024 * 1024,
    NAME_WEIGHT = 8, // beside its letters
    GPU_WEIGHT = 8,
};

static void cut_short(char *field) {
    if (strnlen(field, FIELD_BYTES) == FIELD_BYTES)
        field[unicode_valid_size((Bytes){field, FIELD_BYTES})] = '\0';
}

// Splits a line at its tabs and undoes the probe's backslash escapes, in place. The escapes keep a tab or a line end in
// a job's name from being read as another field or record.
static TextList fields_of(Arena *arena, char *line) {
    TextList fields = {0};
    text_list_add(arena, &fields, line);
    char *end = line;
    for (const char *at = line; *at; at++) {
        if (*at == '\t' && fields.count < FIELDS_MOST) {
            *end++ = '\0';
            text_list_add(arena, &fields, end);
        } else if (*at == '\\' && at[1]) {
            at++;
            *end++ = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        } else {
            *end++ = *at;
        }
    }
    *end = '\0';
    FOR_EACH_TEXT (field, fields)
        cut_short((char *)field);
    return fields;
}

// A reason ends in " [who@when]".
static ReportedNode node_from(Arena *arena, const char *settings, const char *reason) {
    ReportedNode node = {.settings = settings, .reason = text_or(reason, NULL)};
    const char *bracket = strrchr(reason, '[');
    const char *at = bracket ? strrchr(bracket, '@') : NULL;
    if (at && text_ends_with(at, "]")) {
        node.reason = text_trim(arena, text_slice(arena, reason, (size_t)(bracket - reason)));
        node.reason_by = text_slice(arena, bracket + 1, (size_t)(at - bracket - 1));
        node.reason_at = slurm_time(text_slice(arena, at + 1, strlen(at) - 2));
    }
    return node;
}

// A few bytes of a hostlist can stand for thousands of names, so an answer's size alone does not bound its cost.
static size_t weight_of(TextList names) {
    size_t weight = 0;
    FOR_EACH_TEXT (name, names)
        weight += NAME_WEIGHT + strlen(name);
    return weight;
}

static void read_reservation(Context *ctx, const char *line, SlurmReport *report) {
    Reservation reservation;
    if (!reservation_parse(ctx, line, &reservation))
        return;
    *LIST_PUSH(ctx->arena, &report->reservations) = reservation;
    report->weight += weight_of(reservation.nodes);
}

// A job that cannot be read adds to the weight too, since its hostlists have been expanded all the same.
static void read_job(Context *ctx, TextList fields, SlurmReport *report) {
    Job job = {0};
    if (job_parse(ctx, fields, &job))
        *LIST_PUSH(ctx->arena, &report->jobs) = job;
    report->weight += weight_of(job.nodes) + weight_of(job.required_nodes);
    for (size_t i = 0; i < job.held.count; i++)
        report->weight += NAME_WEIGHT + strlen(job.held.items[i].node) + GPU_WEIGHT * job.held.items[i].gpus.count;
}

static void read_line(Context *ctx, const char *kind, TextList fields, SlurmReport *report) {
    Arena *arena = ctx->arena;
    const char **field = fields.items;
    if (text_equal(kind, "job"))
        read_job(ctx, fields, report);
    else if (text_equal(kind, "gone") && fields.count == 1)
        text_list_add(arena, &report->gone, field[0]);
    else if (text_equal(kind, "node") && fields.count == 2)
        *LIST_PUSH(arena, &report->nodes) = node_from(arena, field[0], field[1]);
    else if (text_equal(kind, "partition") && fields.count == 1)
        *LIST_PUSH(arena, &report->policy.partitions) =
            (LivePartition){text_or(slurm_setting(arena, field[0], "PartitionName"), ""), field[0]};
    else if (text_equal(kind, "reservation") && fields.count == 1)
        read_reservation(ctx, field[0], report);
    else if (text_equal(kind, "limit") && fields.count == 6)
        *LIST_PUSH(arena, &report->policy.limits) =
            (Limit){text_equal(field[0], "qos"), field[1], field[2], field[3], field[4], field[5]};
    else if (text_equal(kind, "until") && fields.count == 1)
        report->complete_until = slurm_time(field[0]);
    report->has_nodes |= text_equal(kind, "nodes");
    report->has_partitions |= text_equal(kind, "partitions");
    report->has_reservations |= text_equal(kind, "reservations");
    report->has_limits |= text_equal(kind, "limits");
    report->behind |= text_equal(kind, "behind");
    report->more |= text_equal(kind, "more");
}

static bool is_too_much(const SlurmReport *report) {
    return report->weight > WEIGHT_MOST || report->nodes.count > NODES_MOST ||
           report->reservations.count > RESERVATIONS_MOST || report->policy.partitions.count > PARTITIONS_MOST ||
           report->policy.limits.count > LIMITS_MOST;
}

SlurmReport slurm_report_parse(Context *ctx, Bytes answer) {
    SlurmReport report = {.weight = answer.size};
    char *rest = unicode_scrub(ctx->arena, answer);
    for (size_t lines = 0; rest; lines++) {
        TextList fields = fields_of(ctx->arena, strsep(&rest, "\n"));
        read_line(ctx, fields.items[0], (TextList){.items = fields.items + 1, .count = fields.count - 1}, &report);
        if (lines > LINES_MOST || is_too_much(&report)) {
            fail(ctx, ERROR_TOO_LARGE, "The answer lists more than Drover reads at once");
            break;
        }
    }
    return report;
}
