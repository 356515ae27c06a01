#include "model/billing/usage.h"
#include "web/billing/fields.h"
#include "web/billing/invoice.h"
#include "web/billing/routes.h"
#include "web/jobs/job_view.h"
#include "web/kit/kit.h"

enum {
    JOBS_SHOWN = 10,
    ROWS_SHOWN = 200
};

static const char *const BY_LABELS[USAGE_BY_COUNT] = {"Cluster", "Group", "Member", "Month"};

static const Column JOB_COLUMNS[] = {
    {.label = "Job"},
    {.label = "Cluster", .style = "secondary"},
    {.label = "Member", .style = "secondary"},
    {.label = "GPUs", .style = "number secondary"},
    {.label = "Busy", .style = "number"},
    {.label = "GPU-Hours Unused", .style = "number"},
};

static void set_hours(View *view, const char *name, double hours) {
    if (hours >= 0)
        view_format(view, name, "%.2f", hours);
}

static void set_share(View *view, const char *name, double part, double whole) {
    if (whole > 0 && part >= 0)
        view_format(view, name, "%.0f%%", 100 * part / whole);
}

static void add_choices(Request *request, View *view, const UsageQuery *query) {
    View *by = view_child(view, "by");
    for (UsageBy each = 0; each < USAGE_BY_COUNT; each++)
        view_set(field_add_choice(by, usage_by_name(each), each == query->by), "label", BY_LABELS[each]);
    View *periods = view_child(view, "months");
    TextList months = usage_months(request->ctx, request->project->id);
    FOR_EACH_TEXT (month, months)
        field_add_choice(periods, month, text_equal(month, query->month));
    view_set(view, "url", request->path);
    view_set(view, "csv_url",
             url_with(request->arena, text_format(request->arena, "%s.csv", request->path), &request->query, "month",
                      query->month));
}

static void add_rows(Request *request, View *view, const UsageQuery *query) {
    UsageRowList rows = usage_rows(request->ctx, request->project->id, query);
    view_set(view, "heading", BY_LABELS[query->by]);
    view_set_flag(view, "has_supply", query->by == USAGE_BY_CLUSTER || query->by == USAGE_BY_MONTH);
    if (rows.count > ROWS_SHOWN)
        view_format(view, "cut", "These are the first %d of %zu rows. The CSV file has them all.", ROWS_SHOWN,
                    rows.count);
    for (size_t i = 0; i < rows.count && i < ROWS_SHOWN; i++) {
        const UsageRow *usage = &rows.items[i];
        View *row = view_append(view, "rows");
        view_set(row, "name", usage->name);
        view_set_flag(row, "simulated", usage->simulated);
        set_hours(row, "available", usage->available);
        set_hours(row, "allocated", usage->hours.allocated);
        set_hours(row, "busy", usage->hours.measured > 0 ? usage->hours.busy : -1);
        set_share(row, "measured", usage->hours.measured, usage->hours.allocated);
        set_share(row, "idle", usage->idle_share, 1);
        view_set(row, "cost", usage->cost < 0 ? NULL : money_format(request->arena, usage->cost, NULL));
    }
}

static void add_jobs(Request *request, View *view, const UsageQuery *query) {
    WastefulJobList jobs = usage_wasteful_jobs(request->ctx, request->project->id, query, JOBS_SHOWN);
    view_set_flag(view, "lacks_jobs", usage_lacks_jobs(request->ctx, request->project->id, query));
    table_add_columns(request, view, JOB_COLUMNS, COUNT_OF(JOB_COLUMNS), NULL);
    FOR_EACH (job, jobs) {
        View *row = view_append(view, "jobs");
        view_set(row, "id", job->job_id);
        view_set(row, "name", job->name);
        view_set(row, "cluster", job->cluster);
        view_set(row, "user", job->user);
        view_set_int(row, "gpus", job->gpus);
        view_set_flag(row, "simulated", job->simulated);
        set_share(row, "busy", job->hours.busy, job->hours.measured);
        set_hours(row, "unused", job->hours.measured - job->hours.busy);
        const char *url = cluster_url(request->arena, request->project, &(Cluster){.name = job->cluster},
                                      text_format(request->arena, "/jobs/%s", url_encode(request->arena, job->job_id)));
        if (job->cluster_is_listed)
            view_set(row, "url", job_url_of_run(request->arena, url, job->submitted_at));
    }
}

void page_show_usage(Request *request) {
    UsageQuery query;
    if (!usage_query_of(request, &query))
        return;
    View *view = billing_view(request, BILLING_USAGE);
    add_choices(request, view, &query);
    add_rows(request, view, &query);
    add_jobs(request, view, &query);
    frame_send(request, "console/billing/usage.cs", view);
}

void page_download_usage(Request *request) {
    UsageQuery query;
    if (!usage_query_of(request, &query))
        return;
    response_add_header(request, "Content-Disposition",
                        text_format(request->arena, "attachment; filename=\"%s-usage-by-%s.csv\"",
                                    request->project->name, usage_by_name(query.by)));
    respond(request, 200, "text/csv; charset=utf-8",
            bytes_of(usage_csv(request->ctx, &query, usage_rows(request->ctx, request->project->id, &query))));
}
