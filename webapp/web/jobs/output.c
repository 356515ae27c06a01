#include "web/jobs/output.h"

#include "web/jobs/fields.h"
#include "web/jobs/routes.h"
#include "web/kit/age.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"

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

typedef struct {
    bool errors;
} OutputRequest;

static const Field OUTPUT_INPUT_FIELDS[] = {
    {"errors", IN(OutputRequest, errors), .about = "Read the file that has its standard error."},
    {0},
};
const Shape OUTPUT_INPUT = {INPUT(NULL, OutputRequest), .fields = OUTPUT_INPUT_FIELDS};

void call_read_output(Request *request) {
    Context *ctx = request->ctx;
    OutputRequest wanted = {0};
    const Job *job = job_of_request(request);
    if (!job || !job_require_control(ctx, request->project, request->cluster, job) ||
        !input_read(request, &OUTPUT_INPUT, &wanted))
        return;
    const Job *run = job_output_run(ctx, request->cluster, job);
    if (run)
        reply_with_task(request, job_output_read(ctx, request->project, request->cluster, run,
                                                 wanted.errors ? STREAM_ERRORS : STREAM_OUTPUT));
}

static void complete_file(Request *request, const void *item, json_t *answer) {
    const JobOutput *output = item;
    Buffer text = {.arena = request->arena};
    FOR_EACH (span, output->shown.spans)
        buffer_add(&text, span->text);
    if (output->modified_at)
        JSON_SET(answer, "{ss sI}", "text", buffer_text(&text), "size", (json_int_t)output->size);
}

static const Field OUTPUT_FILE_ANSWER_FIELDS[] = {
    {"path", IN(JobOutput, path)},
    {"holds", IN(JobOutput, holds), .choices = "output|errors|both"},
    {"size", COMPUTED(FIELD_NUMBER), .flags = FIELD_NULLABLE},
    {"modified_at", AS(FIELD_TIME, JobOutput, modified_at)},
    {"text", COMPUTED(FIELD_TEXT), .flags = FIELD_NULLABLE,
     .about = "Its end as a terminal shows it, without colours."},
    {"notes", IN(JobOutput, notes), .about = "Why it may not be just what this run wrote."},
    {0},
};
const Shape OUTPUT_FILE_ANSWER = {ANSWER("JobFile", JobOutput), .complete = complete_file,
                                  .fields = OUTPUT_FILE_ANSWER_FIELDS};
