#include "model/jobs/job_action.h"
#include "model/jobs/job_gpu_use.h"
#include "model/nodes/node.h"
#include "web/clusters/tab.h"
#include "web/jobs/fields.h"
#include "web/jobs/job_view.h"
#include "web/jobs/output.h"
#include "web/jobs/routes.h"
#include "web/kit/kit.h"
#include "web/monitoring/snapshot_view.h"
#include "web/nodes/worker_view.h"
#include "web/repair/incident_view.h"

enum {
    MIB_PER_GIB = 1024
};

static const struct {
    const char *label;
    const char *title;
    const char *icon;
    const char *style;
    const char *effect;
} LOOKS[JOB_ACTION_COUNT] = {
    [JOB_HOLD] = {"Hold", "Hold Job", "pause", "primary",
                  "It stays in the queue, and does not start until it is released."},
    [JOB_RELEASE] = {"Release", "Release Job", "play", "primary", "It may start as soon as there is room."},
    [JOB_REQUEUE] =
        {"Requeue", "Requeue Job", "rotate-ccw", "danger",
         "It ends now, and its script later runs again from the start. Work that it has not saved is lost. Its output so far stays, unless it has --open-mode=truncate or the cluster lacks JobFileAppend=1."},
    [JOB_TIME_LIMIT] = {"Time Limit", "Change Time Limit", "timer", "primary",
                        "The limit counts from the job's start, without any time for which it was suspended."},
    [JOB_CANCEL] = {"Cancel", "Cancel Job", "circle-stop", "danger",
                    "It ends now. Work that it has not saved is lost."},
};

static void set_gib(View *view, const char *name, int64_t mib) {
    if (mib > 0)
        view_format(view, name, "%.1f GiB", (double)mib / MIB_PER_GIB);
}

static void add_request(const Request *request, View *view, const Job *job) {
    Arena *arena = request->arena;
    view_set(view, "user_url", url_with(arena, job_url(request, NULL), &(Form){0}, "user", job->user));
    view_set(view, "account", job->account);
    view_set(view, "partition", job->partition);
    view_set(view, "qos", job->qos);
    view_set_int(view, "node_count", job->node_count);
    if (job->cpus)
        view_set_int(view, "cpus", job->cpus);
    set_gib(view, "memory", job->memory_mib);
    view_set(view, "limit", job->limit_minutes ? duration_in_words(arena, job->limit_minutes) : NULL);
    view_set(view, "comment", job->comment);
    view_set(view, "work_dir", job->work_dir);
    view_set(view, "command", job->command);
    view_set(view, "dependency", job->dependency);
    bool has_nodes = request->cluster->status == STATUS_RUNNING;
    NodeList present = has_nodes ? nodes_of_cluster(request->ctx, request->cluster->id) : (NodeList){0};
    for (size_t i = 0; i < job->nodes.count; i++) {
        View *node = view_append(view, "nodes");
        const char *rest = text_format(arena, "/nodes/%s", url_encode(arena, job->nodes.items[i]));
        view_set(node, "name", job->nodes.items[i]);
        if (node_named(present, job->nodes.items[i]))
            view_set(node, "url", url_in_cluster(request, "%s", rest));
    }
}

static void add_event(View *view, const char *label, Time at, const char *detail, bool ahead) {
    if (!at)
        return;
    View *event = view_append(view, "events");
    view_set(event, "label", label);
    view_set_time(event, "at", at);
    view_set(event, "detail", detail);
    view_set_flag(event, "ahead", ahead);
}

static void add_timeline(const Request *request, View *view, const Job *job) {
    JobList runs = job_earlier_runs(request->ctx, request->cluster->id, job);
    *LIST_PUSH(request->arena, &runs) = *job;
    add_event(view, "Submitted", runs.items->submitted_at, NULL, false);
    FOR_EACH (run, runs) {
        add_event(view, "Started", run->started_at, run->resized_at ? NULL : run->node_list, false);
        add_event(view, "Ended", run->ended_at, job_exit_reason(request->arena, run), false);
    }
    add_event(view, "Resized", job->ended_at ? 0 : job->resized_at, job->node_list, false);
    add_event(view, "Expected start", job->expected_at, "Slurm's estimate", true);
    if (text_equal(job->state, "RUNNING") && job->started_at && job->limit_minutes > 0)
        add_event(view, "Time limit",
                  job->started_at + job->suspended_seconds * SECOND_MS + job->limit_minutes * MINUTE_MS, NULL, true);
}

static void add_gpu_use(const Request *request, View *view, const Job *job) {
    JobGpuUse use = job_gpu_use_get(request->ctx, request->cluster->id, job);
    view_set_flag(view, "shown", job->gpus && job->started_at);
    view_set_flag(view, "simulated", request->cluster->simulated && job->gpus);
    if (use.utilisation >= 0)
        view_format(view, "now", "%.0f%%", use.utilisation);
    if (use.known)
        view_format(view, "mean", "%.0f%%", use.mean_utilisation);
    set_gib(view, "peak", use.peak_memory_mib);
    view_set_time(view, "idle_since", use.idle_since);
    present_slices(request, view, gpu_slices_of_job(request->ctx, request->cluster->id, job));
}

static void add_actions(const Request *request, View *view, const Job *job) {
    for (JobAction action = 0; action < JOB_ACTION_COUNT && !job->ended_at; action++) {
        View *item = view_append(view, "job_actions");
        view_set(item, "label", LOOKS[action].label);
        view_set(item, "icon", LOOKS[action].icon);
        view_set(item, "obstacle",
                 job_action_obstacle(request->arena, request->project, request->cluster, job, action));
        const char *url = text_format(request->arena, "%s/%s", job_url(request, job), job_action_name(action));
        view_set(item, "url", job_url_of_run(request->arena, url, job->submitted_at));
    }
}

void page_show_job(Request *request) {
    const Job *job = job_of_request(request);
    View *view = job ? tab_view(request, "jobs") : NULL;
    if (!view)
        return;
    View *shown = view_child(view, "job");
    const ExplainedJob *explained = job_explain(request, job);
    Explanation why = explained->why;
    job = &explained->job;
    job_fill_silence(request->arena, shown, explained->silent_nodes);
    job_fill(request, shown, job);
    view_set(shown, "why", why.text);
    view_set(shown, "reason", job->reason);
    view_set(shown, "why_tone", why.waiting == WAITING_HELPS ? "blue" : "amber");
    view_set(shown, "exit_reason", job_exit_reason(request->arena, job));
    view_set(view, "tab_manual", "/docs/job-page");
    view_set(view, "jobs_url", job_url(request, NULL));
    add_request(request, shown, job);
    add_timeline(request, view, job);
    incidents_add_of_job(request, view, job);
    add_gpu_use(request, view_child(view, "use"), job);
    if (job_is_controllable(request->ctx, request->project, request->cluster, job)) {
        add_actions(request, view, job);
        output_add(request, view, job);
    }
    frame_send(request, "console/jobs/job.cs", view);
}

static void send_dialog(Request *request, const Job *job, JobAction action) {
    View *view = dialog_view(request, NAV_CLUSTERS, job_url(request, job));
    const char *obstacle = job_action_obstacle(request->arena, request->project, request->cluster, job, action);
    job_fill(request, view_child(view, "job"), job);
    view_set(view, "job_action.title", LOOKS[action].title);
    view_set(view, "job_action.style", LOOKS[action].style);
    view_set(view, "job_action.effect", LOOKS[action].effect);
    view_set_flag(view, "job_action.takes_all_parts", job_action_takes_all_parts(job, action));
    view_set_flag(view, "job_action.takes_one_part", job_is_part(job) && !job_action_takes_all_parts(job, action));
    view_set_flag(view, "job_action.ends_schedule", action == JOB_CANCEL && job_is_scheduled(job));
    field_fill(view_child(view, "run"), JOB_RUN_FIELD, clock_iso(request->arena, job->submitted_at), NULL);
    dialog_block(view, obstacle);
    if (job_action_fits_array(job, action))
        field_add_sent(request, view, "whole_array");
    if (action == JOB_TIME_LIMIT) {
        field_add_sent(request, view, "time_limit");
        view_set(view, "hint", DURATION_HINT);
        view_set_flag(view, "only_lowers", request->project->role < ROLE_ADMIN && job->started_at);
        view_set(view, "limit", job->limit_minutes ? duration_in_words(request->arena, job->limit_minutes) : NULL);
    }
    view_set(view, "dialog.close_label", "Back");
    frame_send(request, "console/jobs/action.cs", view);
}

void page_show_job_action(Request *request) {
    const Job *job = job_of_request(request);
    if (job && job_require_control(request->ctx, request->project, request->cluster, job))
        send_dialog(request, job, job_action_of_path(request->path));
}

void page_act_on_job(Request *request) {
    const Job *job = job_of_request(request);
    if (!job || !job_require_control(request->ctx, request->project, request->cluster, job))
        return;
    JobActionRequest wanted;
    job_action_read(request, &wanted);
    const char *done;
    const Task *task = job_action_submit(request->ctx, request->project, request->cluster, job, &wanted, &done);
    if (task)
        snapshot_await_task(request, task, dialog_back_url(request, job_url(request, job)));
    else
        send_dialog(request, job, wanted.action);
}
