#include "http/job_query.h"

#include "http/url.h"
#include "model/monitoring/watch.h"

static const char *value_of(const Request *request, const char *name) {
    return text_or(form_text(request->arena, &request->query, name), NULL);
}

JobFilter job_filter_from_query(Request *request) {
    const char *view = value_of(request, "view");
    JobFilter filter = {.history = text_equal(view, "history"),
                        .state = value_of(request, "state"),
                        .user = value_of(request, "user"),
                        .partition = value_of(request, "partition"),
                        .node = value_of(request, "node")};
    if (view && !filter.history && !text_equal(view, "queue"))
        fail_field(request->ctx, "view", "view must be queue or history");
    return filter;
}

const Job *job_of_request(Request *request) {
    // Before the search, so that whoever waits for a job that was just submitted counts as looking.
    watch_note_viewer(request->ctx, request->cluster->id);
    const char *id = request_parameter(request, "job");
    const char *run =
        text_or(form_text(request->arena, &request->form, JOB_RUN_FIELD), value_of(request, JOB_RUN_FIELD));
    Time submitted_at;
    if (!run)
        return job_find(request->ctx, request->cluster->id, id);
    if (clock_parse(run, &submitted_at) && submitted_at > 0)
        return job_find_by_run(request->ctx, request->cluster->id, id, submitted_at);
    fail_field(request->ctx, JOB_RUN_FIELD, JOB_RUN_FIELD " must be a time such as 2030-01-31T09:05:00Z");
    return NULL;
}

const char *job_url_of_run(Arena *arena, const char *url, Time submitted_at) {
    return url_with(arena, url, &(Form){0}, JOB_RUN_FIELD, clock_iso(arena, submitted_at));
}
