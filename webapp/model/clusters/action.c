#include "model/clusters/action.h"

#include "model/access/audit.h"
#include "model/clusters/further_packages.h"
#include "model/clusters/provisioning.h"
#include "model/operations/operation.h"
#include "model/slurm_config/change_effects.h"

enum {
    WORKERS_NAMED = 6
};

const Action *action_named(const char *name) {
    for (size_t i = 0; i < ACTION_COUNT; i++)
        if (text_equal(ACTIONS[i].name, name))
            return &ACTIONS[i];
    return NULL;
}

bool action_is_permitted(const Action *action, const Project *project) {
    return project->role >= action->role;
}

ActionFacts action_facts(Context *ctx, const Cluster *cluster) {
    return (ActionFacts){.status = cluster->status,
                         .plan_type = billing_of_cluster(ctx, cluster).type,
                         .under_way = operation_kinds_under_way(ctx, cluster->id)};
}

static bool is_under_way(const ActionFacts *facts, const char *kind) {
    for (size_t i = 0; i < facts->under_way.count; i++)
        if (text_starts_with(facts->under_way.items[i], kind))
            return true;
    return false;
}

static ActionObstacle obstacle_of(Arena *arena, const Action *action, const char *condition, const char *more) {
    return (ActionObstacle){condition, text_format(arena, "%s is available %s. %s", action->label, condition, more)};
}

ActionObstacle action_obstacle(Arena *arena, const Action *action, const ActionFacts *facts) {
    if (!(action->statuses & IN_STATUS(facts->status)))
        return obstacle_of(arena, action, action->when,
                           text_format(arena, "Its status is %s.", status_info(facts->status)->label));
    if (action->plan_types && !(action->plan_types & (1U << facts->plan_type)))
        return obstacle_of(arena, action, action->for_whom,
                           text_format(arena, "Its plan type is %s.", plan_type_label(facts->plan_type)));
    if (action->waits_for && is_under_way(facts, action->waits_for))
        return obstacle_of(arena, action, action->once, "You can cancel that in Activity.");
    return (ActionObstacle){0};
}

const char *action_refusal(Context *ctx, const Action *action, const Cluster *cluster) {
    bool status_decides = !action->plan_types && !action->waits_for;
    ActionFacts facts = status_decides ? (ActionFacts){.status = cluster->status} : action_facts(ctx, cluster);
    return action_obstacle(ctx->arena, action, &facts).refusal;
}

Cluster *action_begin(Context *ctx, const Action *action, const Project *project, const Cluster *cluster) {
    if (!project_require_role(ctx, project, action->role))
        return NULL;
    Cluster *locked = cluster_lock(ctx, cluster->id);
    const char *obstacle = locked ? action_refusal(ctx, action, locked) : NULL;
    if (!obstacle)
        return locked;
    fail(ctx, ERROR_CONFLICT, "%s", obstacle);
    return NULL;
}

ActionRequest action_request(Context *ctx, const Action *action, const Project *project, const Cluster *cluster) {
    return (ActionRequest){.action = action,
                           .project = project,
                           .workers = -1,
                           .packages = further_packages(ctx, cluster->id),
                           .script.skip = lifecycle_script_is_skipped(ctx, cluster->id)};
}

static void show(Context *ctx, const Action *action, const Preview *preview) {
    const TextList lists[] = {preview->restarts, preview->effects, preview->warnings, preview->added, preview->vacated};
    Buffer facts = {.arena = ctx->arena};
    buffer_format(&facts, "%s\n%s\n%s\n%s\n", action->name, preview->title, text_or(preview->facts, ""),
                  text_join(ctx->arena, job_numbers(ctx->arena, preview->jobs), " "));
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        buffer_format(&facts, "%s\n", text_join(ctx->arena, lists[i], "\t"));
    preview_show(ctx, buffer_text(&facts));
}

// The dialog and the submit both work out the preview here, under the cluster's lock, so the two can be compared. It
// runs inside the caller's transaction, and replaces `cluster` by the locked one.
static Preview *work_out(Context *ctx, const Cluster **cluster, const ActionRequest *request) {
    const Action *action = request->action;
    const char *when = text_or(request->when, "wait");
    if (!(*cluster = action_begin(ctx, action, request->project, *cluster)))
        return NULL;
    if (!text_equal(when, "wait") && !text_equal(when, "now"))
        fail_field(ctx, "when", "Choose \"wait\" or \"now\"");

    Preview *preview = ARENA_NEW(ctx->arena, Preview);
    *preview = (Preview){.title = action->label,
                         .kind = action->name,
                         .parameters = JSON_MAKE(ctx->arena, "{s:b}", "now", text_equal(when, "now"))};
    if (!action->preview(ctx, *cluster, request, preview) || failed(ctx))
        return NULL;
    int64_t total;
    if (preview->vacated.count || (preview->ends_all_jobs && (*cluster)->status == STATUS_RUNNING))
        preview->jobs = job_list_at_risk(ctx, (*cluster)->id, preview->vacated, JOBS_AT_RISK_ALL, &total);
    show(ctx, action, preview);
    return preview;
}

const Preview *action_preview(Context *ctx, const Cluster *cluster, const ActionRequest *request) {
    db_begin(ctx);
    const Preview *preview = work_out(ctx, &cluster, request);
    db_end(ctx);
    return preview;
}

static Id carry_out(Context *ctx, const Cluster *cluster, const ActionRequest *request, Preview *preview) {
    const Action *action = request->action;
    bool ends_jobs =
        (preview->vacated.count || preview->ends_interactive_jobs) && json_get_bool(preview->parameters, "now");
    preview->audited = text_format(ctx->arena, "%s%s", preview->title, ends_jobs ? ", without waiting for jobs" : "");
    if (ends_jobs)
        preview_note_jobs(ctx, preview->parameters, job_numbers(ctx->arena, preview->jobs));
    if (action->store && !action->store(ctx, cluster, request, preview))
        return 0;
    audit_record(ctx, cluster->project_id, text_format(ctx->arena, "cluster.%s", action->name), cluster->name,
                 preview->audited);
    Id id = operation_queue(ctx, &(OperationRequest){.kind = preview->kind,
                                                     .title = preview->title,
                                                     .project_id = cluster->project_id,
                                                     .cluster_id = cluster->id,
                                                     .parameters = preview->parameters,
                                                     .cancellable = action->cancellable});
    if (preview->done)
        operation_record_done(ctx, id, preview->kind, preview->done);
    return id;
}

Id action_submit(Context *ctx, const Cluster *cluster, const ActionRequest *request, const Preview **preview) {
    db_begin(ctx);
    if (request->action->prepare)
        request->action->prepare(ctx, cluster);
    Preview *present = work_out(ctx, &cluster, request);
    Id id = present && preview_confirm(ctx) ? carry_out(ctx, cluster, request, present) : 0;
    if (preview)
        *preview = present;
    return db_end(ctx) ? id : 0;
}

const char *action_name_workers(Arena *arena, TextList names) {
    return names.count > WORKERS_NAMED ? text_count(arena, (int64_t)names.count, "worker")
                                       : text_join(arena, names, ", ");
}

void action_tell_job_defaults(Context *ctx, const Cluster *cluster, bool adds_machine, Preview *preview) {
    change_effects_add_new_defaults(ctx, cluster->id, &preview->effects);
    if (!provisioning_is_on_pool(ctx, cluster->id))
        return;
    bool is_first = !provisioning_job_defaults(ctx, cluster->id).memory_per_cpu;
    if (is_first || adds_machine)
        preview_add(ctx, &preview->effects,
                    "%s Queued jobs lose no memory where they still fit, nor running jobs until they are requeued.",
                    is_first ? "The default memory and CPUs of a job change from the plan's to what the workers have."
                             : "If a new machine has less than the others, the default memory and CPUs of a job fall.");
}
