#include "web/repair/incident_view.h"

#include <inttypes.h>

#include "model/repair/incident_approval.h"
#include "model/repair/repair_mode.h"
#include "slurm/hostlist.h"
#include "web/jobs/job_view.h"
#include "web/kit/kit.h"
#include "web/repair/fields.h"

enum {
    HELD_SHOWN = 10,
    SHOWN_OF_WORKER = 5,
    SHOWN_OF_MACHINE = 100,
};

// A resolved incident shows its outcome.
static const StateLook STATE_LOOKS[] = {
    {"repairing", {"Repairing", "blue", "wrench"}},
    {"asking", {"Awaits approval", "amber", "circle-pause"}},
    {"halted", {"Halted", "red", "circle-stop"}},
    {"attention", {"Needs a person", "red", "circle-alert"}},
    {"watching", {"Repairs are off", "amber", "shield-off"}},
    {"rebooted", {"Rebooted", "green", "circle-check"}},
    {"replaced", {"Replaced", "green", "replace"}},
    {"recovered", {"Recovered", "green", "circle-check"}},
    {"removed", {"Worker removed", "grey", "circle-minus"}},
};

static const StateLook FATE_LOOKS[] = {
    {"running", {"Not stopped yet", "amber", "hourglass"}}, {"requeued", {"Requeued", "blue", "rotate-ccw"}},
    {"restarted", {"Restarted", "green", "circle-play"}},   {"held", {"Held", "red", "pause"}},
    {"ended", {"Not requeued", "grey", "circle-stop"}},
};

Id incident_to_approve(const Request *request) {
    return request_parameter(request, "id") ? request_id_parameter(request, "id") : ALL_WAITING;
}

static const char *incident_url(const Request *request, Id id, const char *rest) {
    return url_in_cluster(request, "/incidents/%" PRId64 "%s", id, rest);
}

// What is above 0 never reads as 0.
static const char *amount_text(Arena *arena, double amount) {
    static const double LEAST = 0.01;
    static const double MANY = 100;
    if (amount <= 0)
        return "0";
    return amount < LEAST ? "under 0.01" : text_format(arena, "%.*f", amount < MANY ? 2 : 0, amount);
}

static void fill_job(Arena *arena, View *view, const Incident *incident, const HitJob *job, const char *base) {
    view_set(view, "id", job->id);
    view_set(view, "name", job->name);
    view_set(view, "user", job->user);
    view_set_int(view, "gpus", job->gpus);
    view_set(view, "note", job->note);
    view_set_time(view, "stopped_at", job->stopped_at);
    view_set_time(view, "restarted_at", job->restarted_at);
    present_state(view_child(view, "fate"), FATE_LOOKS, COUNT_OF(FATE_LOOKS), job->fate);
    if (incident->resolved_at && text_equal(job->fate, "running"))
        view_set(view, "fate.label", "Not stopped");
    if (job->restarted_at > incident->began_at)
        view_set(view, "after", clock_duration(arena, job->restarted_at - incident->began_at));
    if (base && job->submitted_at)
        view_set(view, "url",
                 job_url_of_run(arena, text_format(arena, "%s/jobs/%s", base, url_encode(arena, job->id)),
                                job->submitted_at));
}

void incident_fill(const Request *request, View *view, const Incident *incident) {
    Arena *arena = request->arena;
    const char *base = incident->cluster_is_deleted ? NULL
                                                    : cluster_url(arena, &(Project){.name = incident->project},
                                                                  &(Cluster){.name = incident->cluster}, "");
    view_set_int(view, "id", incident->id);
    if (base)
        view_format(view, "url", "%s/incidents/%" PRId64, base, incident->id);
    view_format(view, "cluster", "%s/%s", incident->project, incident->cluster);
    view_set(view, "node", incident->node);
    view_set(view, "cause", incident->cause);
    view_set(view, "note", incident->note);
    view_set(view, "evidence", incident_evidence(incident, incident_reader(request)));
    view_set_flag(view, "withheld", !incident_evidence(incident, incident_reader(request)));
    view_set_flag(view, "is_open", !incident->resolved_at);
    view_set_flag(view, "simulated", incident->simulated && incident->gpus);
    view_set(view, "lost", incident->gpus ? amount_text(arena, incident->lost_gpu_hours) : NULL);
    view_set_time(view, "began_at", incident->began_at);
    view_set_time(view, "resolved_at", incident->resolved_at);
    if (incident->resolved_at > incident->began_at)
        view_set(view, "lasted", clock_duration(arena, incident->resolved_at - incident->began_at));
    present_state(view_child(view, "state"), STATE_LOOKS, COUNT_OF(STATE_LOOKS),
                  text_or(incident->outcome, incident->state));
    FOR_EACH (job, incident->jobs)
        fill_job(arena, view_append(view, "jobs"), incident, job, base);
}

void incident_mark_worker(const Request *request, View *view, OpenIncidentList open, Id node_id) {
    FOR_EACH (incident, open) {
        if (incident->node_id != node_id)
            continue;
        view_set_int(view, "incident.id", incident->id);
        view_set(view, "incident.url", incident_url(request, incident->id, ""));
        present_state(view_child(view, "incident.state"), STATE_LOOKS, COUNT_OF(STATE_LOOKS), incident->state);
    }
}

void incidents_add_links(const Request *request, View *view, OpenIncidentList open) {
    view_set(view, "repair.mode", repair_mode_name(repair_mode_of(request->ctx, request->cluster->id)));
    if (request->project->role >= ROLE_ADMIN)
        view_set(view, "repair.mode_url", url_in_cluster(request, "/auto-repair"));
    view_set(view, "repair.list_url", url_in_cluster(request, "/incidents"));
    if (open.count)
        view_set_int(view, "repair.open", (int64_t)open.count);
}

static void add_breaker(const Request *request, View *view, TextList halted) {
    view_set(view, "breaker.count", text_count(request->arena, (int64_t)halted.count, "worker"));
    view_set(view, "breaker.nodes", hostlist_compress(request->arena, halted));
    view_set(view, "breaker.url", url_in_cluster(request, "/incidents?state=halted"));
}

// `last` is shown in full where it is the only one.
static void add_waiting(const Request *request, View *view, TextList nodes, const OpenIncident *last) {
    View *waiting = view_child(view, "waiting_repairs");
    view_set(waiting, "nodes", hostlist_compress(request->arena, nodes));
    if (nodes.count > 1) {
        view_set_int(waiting, "count", (int64_t)nodes.count);
        view_set(waiting, "url", url_in_cluster(request, "/incidents?state=waiting"));
        return;
    }
    view_set(waiting, "cause", last->cause);
    view_set_flag(waiting, "gave_up", text_equal(last->state, "attention"));
    view_set(waiting, "url", incident_url(request, last->id, ""));
    if (request->project->role >= ROLE_ADMIN)
        view_set(waiting, "approve_url", incident_url(request, last->id, "/approve"));
}

static void add_held(const Request *request, View *view) {
    TextList held = incidents_held_jobs(request->ctx, request->cluster->id);
    for (size_t i = 0; i < held.count && i < HELD_SHOWN; i++) {
        View *job = view_append(view, "held_jobs");
        view_set(job, "id", held.items[i]);
        view_set(job, "url", job_url(request, &(Job){.id = held.items[i]}));
    }
    if (held.count > HELD_SHOWN)
        view_set_int(view, "more_held_jobs", (int64_t)held.count - HELD_SHOWN);
}

void incidents_add_banners(const Request *request, View *view) {
    if (request->cluster->status != STATUS_RUNNING)
        return;
    OpenIncidentList open = incidents_open(request->ctx, request->cluster->id, 0);
    TextList halted = {0};
    TextList waiting = {0};
    const OpenIncident *last = NULL;
    bool is_any_asking = false;
    FOR_EACH (incident, open) {
        if (text_equal(incident->state, "halted")) {
            text_list_add(request->arena, &halted, incident->node);
        } else if (incident_awaits_approval(incident->state)) {
            text_list_add(request->arena, &waiting, incident->node);
            last = incident;
            is_any_asking = is_any_asking || text_equal(incident->state, "asking");
        }
    }
    if (halted.count)
        add_breaker(request, view, halted);
    if (last)
        add_waiting(request, view, waiting, last);
    if (request->project->role >= ROLE_ADMIN && (halted.count || is_any_asking))
        view_set(view, "approve_all_url", url_in_cluster(request, "/repairs/approve"));
    add_held(request, view);
}

void incidents_add_lost_time(const Request *request, View *view) {
    LostTime lost = incidents_lost_time(request->ctx, request->cluster->id);
    View *faults = view_child(view, "faults");
    view_set(faults, "url", url_in_cluster(request, "/incidents"));
    view_set_int(faults, "days", LOST_TIME_DAYS);
    view_set_int(faults, "incidents", lost.incidents);
    view_set_int(faults, "open", lost.open);
    if (lost.percent < 0)
        return;
    view_set(faults, "hours", amount_text(request->arena, lost.lost_gpu_hours));
    view_format(faults, "percent", "%s%%", amount_text(request->arena, lost.percent));
}

static void add_all(const Request *request, View *view, IncidentList incidents) {
    FOR_EACH (incident, incidents)
        incident_fill(request, view_append(view, "incidents"), incident);
}

static void add_newest(const Request *request, View *view, const IncidentFilter *filter, int64_t limit) {
    int64_t total;
    add_all(request, view, incident_list(request->ctx, filter, &(Listing){.limit = limit}, &total));
    if (total > limit)
        view_set_int(view, "older_incidents", total - limit);
}

void incidents_add_of_worker(const Request *request, View *view, const char *name) {
    add_newest(request, view, &(IncidentFilter){.cluster_id = request->cluster->id, .node = name}, SHOWN_OF_WORKER);
    view_set(view, "incidents_url", url_in_cluster(request, "/incidents?node=%s", url_encode(request->arena, name)));
}

void incidents_add_of_job(const Request *request, View *view, const Job *job) {
    add_all(request, view, incidents_of_job(request->ctx, request->cluster->id, job));
}

void incidents_add_of_machine(const Request *request, View *view, Id machine_id) {
    add_newest(request, view, &(IncidentFilter){.machine_id = machine_id}, SHOWN_OF_MACHINE);
}
