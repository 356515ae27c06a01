// The JSON calls. routes.c says what each takes and answers.
#include "web/jobs/fields.h"
#include "web/jobs/output_fields.h"
#include "web/jobs/routes.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"

void call_list_jobs(Request *request) {
    Listing listing;
    JobFilter filter = job_filter_of(request);
    if (!listing_from_query(request, API_PAGE_SIZE, &listing))
        return;
    JobPage page = job_page(request->ctx, request->cluster->id, &filter, &listing);
    json_t *counts = json_object();
    FOR_EACH (count, page.counts)
        json_object_set_new(counts, count->state, json_integer(count->jobs));
    ExplainedJobList jobs = jobs_explain(request, page.jobs);
    json_t *snapshot = snapshot_json(request, filter.history ? SOURCE_ACCOUNTING : SOURCE_CONTROLLER);
    REPLY_PAGE(
        request, jobs, &listing, page.total,
        json_pack("{so so sb}", "counts", counts, "snapshot", snapshot, "simulated", request->cluster->simulated));
}

void call_get_job(Request *request) {
    const Job *job = job_of_request(request);
    if (job)
        REPLY(request, jobs_explain(request, (JobList){.items = (Job *)job, .count = 1}).items);
}

void call_act_on_job(Request *request) {
    JobActionRequest wanted;
    const Job *job = job_of_request(request);
    if (!job || !job_action_read(request, &wanted))
        return;
    const char *done;
    const Task *task = job_action_submit(request->ctx, request->project, request->cluster, job, &wanted, &done);
    if (task)
        reply(request, json_pack("{so* ss}", "task", request->dry_run ? NULL : json_integer(task->id), "does", done));
}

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
