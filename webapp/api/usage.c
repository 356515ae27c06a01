#include "model/billing/usage.h"
#include "api/reply.h"
#include "api/routes.h"

enum {
    JOBS_LISTED = 100
};

static json_t *known(double value) {
    return value < 0 ? json_null() : json_real(value);
}

static json_t *hours_to_json(GpuHours hours, bool simulated) {
    return json_pack("{s:f, s:f, s:o, s:b}", "gpu_hours_allocated", hours.allocated, "gpu_hours_measured",
                     hours.measured, "gpu_hours_busy", known(hours.measured > 0 ? hours.busy : -1), "simulated_gpus",
                     simulated);
}

static bool read_query(Request *request, UsageQuery *query) {
    return usage_query(request->ctx, form_text(request->arena, &request->query, "by"),
                       form_text(request->arena, &request->query, "month"), query);
}

static void list_usage(Request *request) {
    UsageQuery query;
    if (!read_query(request, &query))
        return;
    UsageRowList rows = usage_rows(request->ctx, request->project->id, &query);
    json_t *items = json_array();
    for (size_t i = 0; i < rows.count; i++) {
        const UsageRow *row = &rows.items[i];
        json_t *item = hours_to_json(row->hours, row->simulated);
        json_object_set_new(item, "name", json_text(row->name));
        json_object_set_new(item, "gpu_hours_available", known(row->available));
        json_object_set_new(item, "idle_share", known(row->idle_share));
        json_object_set_new(item, "cost", row->cost < 0 ? json_null() : json_money(request->arena, row->cost));
        json_array_append_new(items, item);
    }
    reply_list(request, items);
}

static void export_usage(Request *request) {
    UsageQuery query;
    if (read_query(request, &query))
        respond(request, 200, "text/csv; charset=utf-8",
                bytes_of(usage_csv(request->ctx, &query, usage_rows(request->ctx, request->project->id, &query))));
}

static void list_wasteful_jobs(Request *request) {
    UsageQuery query;
    if (!read_query(request, &query))
        return;
    WastefulJobList jobs = usage_wasteful_jobs(request->ctx, request->project->id, &query, JOBS_LISTED);
    json_t *items = json_array();
    for (size_t i = 0; i < jobs.count; i++) {
        const WastefulJob *job = &jobs.items[i];
        json_t *item = hours_to_json(job->hours, job->simulated);
        json_object_update_new(item, json_pack("{s:s, s:s, s:s, s:s, s:i, s:o}", "cluster", job->cluster, "id",
                                               job->job_id, "name", job->name, "user", job->user, "gpus", job->gpus,
                                               "submitted_at", json_time(job->submitted_at)));
        json_array_append_new(items, item);
    }
    reply_list(request, items);
}

const Route api_usage_routes[] = {
    {"GET", PROJECT_API "/usage", list_usage, ACCESS_VIEWER, 0},
    {"GET", PROJECT_API "/usage.csv", export_usage, ACCESS_VIEWER, 0},
    {"GET", PROJECT_API "/usage/wasteful-jobs", list_wasteful_jobs, ACCESS_VIEWER, 0},
    {0},
};
