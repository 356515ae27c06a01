#include "web/jobs/output.h"

#include "model/jobs/job_output.h"
#include "web/kit/age.h"
#include "web/kit/kit.h"

static void add_spans(Arena *arena, View *view, const JobOutput *output) {
    FOR_EACH (span, output->shown.spans) {
        View *shown = view_append(view, "spans");
        view_set(shown, "text", span->text);
        if (*span->style)
            view_format(shown, "style", "ansi-%s", text_join(arena, text_words(arena, span->style), " ansi-"));
    }
}

// While a newer reading is awaited, the last one stays on the page.
static void add_file(Request *request, View *view, const Task *newest, JobStream stream) {
    const Task *task = task_last_finished(request->ctx, newest);
    const JobOutput *output = job_output_of(request->arena, task);
    view_set(view, "id", stream == STREAM_ERRORS ? "job-errors" : "job-output");
    view_set(view, "title", stream == STREAM_ERRORS ? "Errors" : "Output");
    view_set_flag(view, "has_both", text_equal(output->holds, "both"));
    view_set(view, "path", output->path);
    view_set(view, "node", task->request.node);
    view_set_texts(view, "notes", output->notes);
    view_set_flag(view, "is_cut", output->shown.is_cut);
    view_set_flag(view, "is_empty", output->size == 0);
    view_set_flag(view, "is_first_reading", !task->finished);
    view_set_flag(view, "awaited", !newest->finished);
    view_set(view, "error", task->error);
    if (task->finished)
        age_set(request->arena, view, "age",
                request->ctx->now > task->finished_at ? request->ctx->now - task->finished_at : 0);
    add_spans(request->arena, view, output);
}

void output_add(Request *request, View *view, const Job *job) {
    Context *ctx = request->ctx;
    const Job *run = job_output_run(ctx, request->cluster, job);
    JobStream last = run && job_has_error_file(request->arena, run) ? STREAM_ERRORS : STREAM_OUTPUT;
    view_set_flag(view, "output_is_of_earlier_run", run != job);
    for (JobStream stream = STREAM_OUTPUT; run && stream <= last && !failed(ctx); stream++) {
        const Task *task = job_output_read(ctx, request->project, request->cluster, run, stream);
        if (task)
            add_file(request, view_append(view, "outputs"), task, stream);
    }
    if (failed(ctx) && !failed_fatally(ctx))
        view_set(view, "output_obstacle", error_take(ctx).message);
}
