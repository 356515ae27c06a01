#include "web/jobs/job_view.h"

#include "model/monitoring/watch.h"
#include "slurm/hostlist.h"
#include "web/jobs/fields.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"

static const StateLook LOOKS[] = {
    {"RUNNING", {"Running", "green", "circle-play"}},
    {"PENDING", {"Pending", "amber", "clock"}},
    {"COMPLETING", {"Completing", "blue", "hourglass"}},
    {"CONFIGURING", {"Configuring", "blue", "hourglass"}},
    {"SUSPENDED", {"Suspended", "amber", "pause"}},
    {"COMPLETED", {"Completed", "green", "circle-check"}},
    {"CANCELLED", {"Cancelled", "grey", "circle-stop"}},
    {"REQUEUED", {"Requeued", "grey", "rotate-ccw"}},
    {"PREEMPTED", {"Preempted", "grey", "rotate-ccw"}},
    {"FAILED", {"Failed", "red", "circle-x"}},
    {"TIMEOUT", {"Timed out", "red", "timer"}},
    {"OUT_OF_MEMORY", {"Out of memory", "red", "circle-x"}},
    {"NODE_FAIL", {"Node failed", "red", "circle-x"}},
    {"BOOT_FAIL", {"Boot failed", "red", "circle-x"}},
    {"DEADLINE", {"Missed deadline", "red", "timer"}},
    {"RESIZING", {"Resized", "grey", "scaling"}},
    {"STOPPED", {"Paused by a signal", "amber", "pause"}},
    {"SIGNALING", {"Being signalled", "blue", "hourglass"}},
    {"STAGE_OUT", {"Copying files out", "blue", "hourglass"}},
    {"REQUEUE_HOLD", {"Requeued and held", "amber", "pause"}},
    {"EXPEDITING", {"Requeued first in line", "grey", "rotate-ccw"}},
    {"REQUEUE_FED", {"Requeued by federation", "grey", "rotate-ccw"}},
    {"SPECIAL_EXIT", {"Held after exit", "amber", "pause"}},
    {"RESV_DEL_HOLD", {"Held: reservation deleted", "amber", "pause"}},
    {"REVOKED", {"Taken by another cluster", "grey", "circle-stop"}},
};

const char *job_url(const Request *request, const Job *job) {
    const char *rest = job ? text_format(request->arena, "/jobs/%s", url_encode(request->arena, job->id)) : "/jobs";
    return url_in_cluster(request, "%s", rest);
}

const char *job_url_of_run(Arena *arena, const char *url, Time submitted_at) {
    return url_with(arena, url, &(Form){0}, JOB_RUN_FIELD, clock_iso(arena, submitted_at));
}

void job_fill_state(View *look, const char *state) {
    present_state(look, LOOKS, COUNT_OF(LOOKS), state);
}

void job_fill_silence(Arena *arena, View *view, TextList silent_nodes) {
    if (silent_nodes.count)
        view_format(view, "silence", "%s %s not answer", hostlist_compress(arena, silent_nodes),
                    silent_nodes.count == 1 ? "does" : "do");
}

void job_fill(const Request *request, View *view, const Job *job) {
    view_set(view, "id", job->id);
    view_set(view, "url",
             job->ended_at ? job_url_of_run(request->arena, job_url(request, job), job->submitted_at)
                           : job_url(request, job));
    view_set(view, "name", job->name);
    view_set(view, "user", job->user);
    view_set_int(view, "gpus", job->gpus);
    view_set(view, "node_list", job->node_list);
    job_fill_state(view_child(view, "state"), job->state);
    if (!job->started_at)
        return;
    int64_t seconds = job_run_time(job, request->ctx->now) / SECOND_MS;
    view_set(view, "elapsed", seconds > 0 ? clock_duration(request->arena, seconds * SECOND_MS) : "under 1 s");
}

void job_add_at_risk(Request *request, View *view, JobList jobs) {
    if (request->cluster->status != STATUS_RUNNING)
        return;
    View *at_risk = view_child(view, "at_risk");
    for (size_t i = 0; i < jobs.count && i < JOBS_AT_RISK_SHOWN; i++)
        job_fill(request, view_append(at_risk, "jobs"), &jobs.items[i]);
    view_set(at_risk, "count", text_count(request->arena, (int64_t)jobs.count, "running job"));
    if (jobs.count > JOBS_AT_RISK_SHOWN)
        view_format(at_risk, "others", "and %zu more", jobs.count - JOBS_AT_RISK_SHOWN);
    snapshot_add(request, at_risk, "snapshot", SOURCE_CONTROLLER);
    watch_note_viewer(request->ctx, request->cluster->id);
}
