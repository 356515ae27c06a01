#include <inttypes.h>

#include "web/clusters/tab.h"
#include "web/jobs/fields.h"
#include "web/jobs/job_view.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"

enum {
    PAGE_SIZE = 25
};

static const struct {
    const char *name;
    const char *label;
} FILTERS[] = {{"state", "State"}, {"user", "User"},   {"partition", "Partition"},
               {"node", "Node"},   {"array", "Array"}, {"q", "Search"}};

// This page at its start, with one value changed.
static const char *url_changing(const Request *request, const char *name, const char *value) {
    Form kept = {0};
    FOR_EACH (field, request->query) {
        bool stale =
            text_equal(field->name, "offset") || (text_equal(name, "view") && text_equal(field->name, "state"));
        if (!stale && field->value.size)
            *LIST_PUSH(request->arena, &kept) = *field;
    }
    return url_with(request->arena, request->path, &kept, name, value);
}

// A terminated cluster has only its history.
static void add_views(const Request *request, View *view, bool history, bool is_over) {
    view_set_flag(view, "is_over", is_over);
    for (int is_history = is_over; is_history <= 1; is_history++) {
        View *item = view_append(view, "views");
        view_set(item, "label", is_history ? "History" : "Queue");
        view_set(item, "url", url_changing(request, "view", is_history ? "history" : NULL));
        view_set_flag(item, "current", history == is_history);
    }
    view_set_flag(view, "history", history);
}

static void add_counters(const Request *request, View *view, const JobFilter *filter, JobCountList counts) {
    const char *chosen = text_lower(request->arena, filter->state);
    FOR_EACH (count, counts) {
        View *item = view_append(view, "counters");
        const char *state = text_lower(request->arena, count->state);
        job_fill_state(item, count->state);
        view_set_int(item, "count", count->jobs);
        view_set_flag(item, "current", text_equal(state, chosen));
        view_set(item, "url", url_changing(request, "state", text_equal(state, chosen) ? NULL : state));
    }
}

static void add_filters(const Request *request, View *view, int64_t total) {
    static const char *const KEPT[] = {"view", "state", "array", "sort", "order", "limit"};
    for (size_t i = 0; i < COUNT_OF(FILTERS); i++) {
        const char *value = form_text(request->arena, &request->query, FILTERS[i].name);
        if (!*value)
            continue;
        View *chip = view_append(view, "chips");
        field_fill(chip, FILTERS[i].name, value, NULL);
        field_fill(view_child(view_child(view, "filter"), FILTERS[i].name), FILTERS[i].name, value, NULL);
        view_set(chip, "label", FILTERS[i].label);
        view_set(chip, "url", url_changing(request, FILTERS[i].name, NULL));
    }
    for (size_t i = 0; i < COUNT_OF(KEPT); i++)
        if (!text_is_empty(form_raw(&request->query, KEPT[i])))
            field_fill(view_append(view, "kept"), KEPT[i], form_raw(&request->query, KEPT[i]), NULL);
    view_set(view, "filter.url", request->path);
    view_set_int(view, "filter.limit", LISTING_SEARCH_LIMIT);
    view_set(view, "matches", text_count(request->arena, total, "result"));
}

static void fill_job(const Request *request, View *row, const ExplainedJob *explained) {
    const Job *job = &explained->job;
    job_fill(request, row, job);
    view_set_time(row, "expected_at", job->expected_at);
    view_set(row, "note", text_or(explained->why.text, job_exit_reason(request->arena, job)));
}

// The job is the array's first task in the list, so only a waiting one's note can speak for the rest.
static void fill_array(const Request *request, View *row, const ExplainedJob *explained) {
    const Job *job = &explained->job;
    const char *number = text_format(request->arena, "%" PRId64, job->number);
    int64_t tasks = 0;
    FOR_EACH (count, job->folded) {
        View *state = view_append(row, "states");
        job_fill_state(state, count->state);
        view_set_int(state, "count", count->jobs);
        tasks += count->jobs;
    }
    view_set(row, "id", number);
    view_set(row, "url", url_changing(request, "array", number));
    view_set(row, "name", job->name);
    view_set(row, "user", job->user);
    view_format(row, "gpus", job->gpus ? "%d each" : "%d", job->gpus);
    view_format(row, "array", "Show %s", text_count(request->arena, tasks, job->ended_at ? "run" : "task"));
    if (explained->why.text && !job->started_at)
        view_format(row, "note", "Task %" PRId64 ": %s", job->part, explained->why.text);
}

static void add_rows(Request *request, View *view, JobList jobs) {
    ExplainedJobList explained = jobs_explain(request, jobs);
    FOR_EACH (item, explained) {
        const Job *job = &item->job;
        View *row = view_append(view, "jobs");
        (job->folded.count ? fill_array : fill_job)(request, row, item);
        job_fill_silence(request->arena, row, item->silent_nodes);
        view_set(row, "partition", job->partition);
        view_set(row, "user_url", url_changing(request, "user", job->user));
        view_set_time(row, "at", job->ended_at ? job->ended_at : job->submitted_at);
        view_set(row, "idle", !item->is_idle ? NULL : job->folded.count ? "A task's GPUs are idle" : "GPUs idle");
    }
}

Handler page_show_jobs;

void page_show_jobs(Request *request) {
    Listing listing;
    JobFilter filter = job_filter_of(request);
    bool is_over = request->cluster->status == STATUS_TERMINATED;
    filter.history = filter.history || is_over;
    filter.fold_arrays = true;
    View *view = listing_from_query(request, PAGE_SIZE, &listing) ? tab_view(request, "jobs") : NULL;
    if (!view)
        return;
    JobPage page = job_page(request->ctx, request->cluster->id, &filter, &listing);
    if (failed(request->ctx) || table_redirect_past_end(request, &listing, page.total))
        return;
    const Column columns[] = {
        {"Job", "id", NULL},
        {"Name", "name", NULL},
        {"User", "user", "secondary"},
        {"Partition", "partition", "secondary"},
        {"State", "state", NULL},
        {request->cluster->simulated ? "GPUs (simulated)" : "GPUs", "gpus", "number secondary"},
        {filter.history ? "Ended" : "Submitted", "time", "secondary"},
        {filter.history ? "Outcome" : "Nodes or reason", NULL, "secondary"},
    };
    if (filter.history && !is_over)
        snapshot_add(request, view, "accounting", SOURCE_ACCOUNTING);
    table_add_columns(request, view, columns, COUNT_OF(columns), &listing);
    table_add_pager(request, view, &listing, page.total);
    add_views(request, view, filter.history, is_over);
    add_counters(request, view, &filter, page.counts);
    add_filters(request, view, page.total);
    add_rows(request, view, page.jobs);
    frame_send(request, "console/jobs/list.cs", view);
}
