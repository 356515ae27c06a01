#include "slurm/report.h"

#include <string.h>

#include "base/unicode.h"

enum {
    LINES_MOST = 50000,
    FIELDS_MOST = 32,
    NAMES_MOST = 100000, // of nodes, in all the jobs of one answer
};

// In place.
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

static void read_line(Context *ctx, const char *kind, TextList fields, SlurmReport *report) {
    Arena *arena = ctx->arena;
    const char **field = fields.items;
    Job job;
    if (text_equal(kind, "job") && job_parse(ctx, fields, &job))
        *LIST_PUSH(arena, &report->jobs) = job;
    else if (text_equal(kind, "gone") && fields.count == 1)
        text_list_add(arena, &report->gone, field[0]);
    else if (text_equal(kind, "node") && fields.count == 2)
        *LIST_PUSH(arena, &report->nodes) = node_from(arena, field[0], field[1]);
    else if (text_equal(kind, "partition") && fields.count == 1)
        *LIST_PUSH(arena, &report->policy.partitions) =
            (LivePartition){text_or(slurm_setting(arena, field[0], "PartitionName"), ""), field[0]};
    else if (text_equal(kind, "limit") && fields.count == 5)
        *LIST_PUSH(arena, &report->policy.limits) =
            (Limit){text_equal(field[0], "qos"), field[1], field[2], field[3], field[4]};
    else if (text_equal(kind, "until") && fields.count == 1)
        report->complete_until = slurm_time(field[0]);
    report->has_nodes |= text_equal(kind, "nodes");
    report->has_partitions |= text_equal(kind, "partitions");
    report->has_limits |= text_equal(kind, "limits");
    report->behind |= text_equal(kind, "behind");
    report->more |= text_equal(kind, "more");
}

SlurmReport slurm_report_parse(Context *ctx, Bytes answer) {
    SlurmReport report = {0};
    char *rest = unicode_scrub(ctx->arena, answer);
    size_t names = 0;
    for (size_t lines = 0; rest; lines++) {
        if (lines > LINES_MOST || names > NAMES_MOST) {
            fail(ctx, ERROR_TOO_LARGE, "The answer lists more than Drover reads at once");
            break;
        }
        TextList fields = fields_of(ctx->arena, strsep(&rest, "\n"));
        size_t known = report.jobs.count;
        read_line(ctx, fields.items[0], (TextList){.items = fields.items + 1, .count = fields.count - 1}, &report);
        if (report.jobs.count > known)
            names += report.jobs.items[known].nodes.count + report.jobs.items[known].held.count;
    }
    return report;
}
