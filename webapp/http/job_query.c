#include "http/job_query.h"

#include "model/watch.h"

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
    return job_find(request->ctx, request->cluster->id, request_parameter(request, "job"));
}
